#include "frontends/ansible/settings.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "frontends/ansible/text.hpp"
#include "model/options.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"
#include "value/text.hpp"

namespace lamina::ansible {
namespace {

constexpr auto tier_names =
    std::to_array<std::string_view>({"all_inventory", "groups_inventory", "all_plugins_inventory",
                                     "all_plugins_play", "groups_plugins_inventory", "groups_plugins_play"});

std::string_view unquoted(std::string_view text) {
  const bool is_quoted =
      text.size() > 1 && text.front() == text.back() && (text[0] == '"' || text[0] == '\'');
  return is_quoted ? text.substr(1, text.size() - 2) : text;
}

std::string_view without_inline_comment(std::string_view text) {
  return strip(text.substr(0, std::min(text.find(" ;"), text.find("\t;"))));
}

/// A file in the syntax of Python's configparser.
class ConfigFile {
 public:
  explicit ConfigFile(const Source& source) {
    std::optional<std::string> section;
    Setting* last = nullptr;
    for (const Line& line : content_lines(source)) {
      const std::string_view text = without_inline_comment(line.text);
      const std::size_t delimiter = text.find_first_of("=:");
      if (last != nullptr && line.origin.column > last->origin.column) {
        last->text += format("\n{}", text);
      } else if (const std::size_t end = text.rfind(']'); text[0] == '[' && end != std::string_view::npos) {
        section = text.substr(1, end - 1);
        last = nullptr;
      } else if (!section || delimiter == std::string_view::npos) {
        fail(section ? "expected `key = value` or a [section]"
                     : "expected a [section] before the first setting",
             {line.origin});
      } else {
        const std::string key = in_lower_case(strip(text.substr(0, delimiter)));
        const Setting setting{std::string(strip(text.substr(delimiter + 1))), line.origin};
        last = &settings_.emplace(std::pair(*section, key), setting)->second;
      }
    }
  }

  [[nodiscard]] std::optional<Setting> find(const std::string& section, const std::string& key) const {
    const auto [first, end] = settings_.equal_range({section, key});
    if (first == end) return section == "DEFAULT" ? std::nullopt : find("DEFAULT", key);
    if (const auto second = std::next(first); second != end) {
      fail(format("duplicate setting `{}`", key),
           {{second->second.origin, "set again here"}, {first->second.origin, "first set here"}},
           "keep one of the two");
    }
    return first->second;
  }

  /// One of `a|b|c`, or empty if it is not set.
  [[nodiscard]] std::string choice(const std::string& key, std::string_view choices) const {
    const std::optional<Setting> setting = find("defaults", key);
    return setting ? choose_among(key, std::string(unquoted(setting->text)), choices, setting->origin) : "";
  }

 private:
  std::multimap<std::pair<std::string, std::string>, Setting> settings_;
};

enum class Quotes : std::uint8_t { stay, go };

std::vector<Setting> listed_in(const std::optional<Setting>& setting, Quotes quotes = Quotes::go,
                               char separator = ',') {
  std::vector<Setting> items;
  if (!setting) return items;
  for (const std::string_view part : split(setting->text, separator)) {
    const std::string_view item = quotes == Quotes::go ? unquoted(strip(part)) : strip(part);
    if (!item.empty()) items.push_back({std::string(item), setting->origin});
  }
  return items;
}

void replace_if_set(std::vector<std::string>& texts, const std::optional<Setting>& setting) {
  if (setting) texts.clear();
  for (Setting& item : listed_in(setting)) texts.push_back(std::move(item.text));
}

std::vector<Tier> read_precedence(const Setting& setting) {
  std::vector<Tier> tiers;
  // Ansible passes over a name that it does not know.
  for (const Setting& item : listed_in(setting)) {
    const auto* name = std::find(tier_names.begin(), tier_names.end(), item.text);
    if (name != tier_names.end()) tiers.push_back(static_cast<Tier>(name - tier_names.begin()));
  }
  return tiers;
}

}  // namespace

Settings read_settings(std::shared_ptr<const Source> source) {
  Settings settings{std::move(source)};
  const ConfigFile file(*settings.source);
  settings.inventory = listed_in(file.find("defaults", "inventory"), Quotes::stay);
  settings.playbook_dir = file.find("defaults", "playbook_dir");
  settings.merges_hashes = file.choice("hash_behaviour", "replace|merge") == "merge";
  const std::string correction = file.choice("force_valid_group_names", "always|never|ignore|silently");
  settings.corrects_group_names = correction == "always" || correction == "silently";
  settings.rejects_duplicate_keys = file.choice("duplicate_dict_key", "warn|error|ignore") == "error";
  if (const auto precedence = file.find("defaults", "precedence"))
    settings.precedence = read_precedence(*precedence);

  replace_if_set(settings.vars_extensions, file.find("defaults", "yaml_valid_extensions"));
  settings.inventory_extensions = settings.vars_extensions;
  replace_if_set(settings.inventory_extensions, file.find("inventory_plugin_yaml", "yaml_valid_extensions"));
  replace_if_set(settings.ignored_endings, file.find("defaults", "inventory_ignore_extensions"));
  replace_if_set(settings.ignored_endings, file.find("inventory", "ignore_extensions"));
  const auto patterns = file.find("inventory", "ignore_patterns");
  settings.ignored_patterns =
      listed_in(patterns ? patterns : file.find("defaults", "inventory_ignore_patterns"));

  settings.vars_plugin_folders = listed_in(file.find("defaults", "vars_plugins"), Quotes::stay, ':');
  if (const auto plugins = file.find("defaults", "vars_plugins_enabled")) {
    settings.other_vars_plugins = listed_in(plugins);
    settings.reads_vars_folders = std::erase_if(settings.other_vars_plugins, [](const Setting& plugin) {
                                    return plugin.text == "host_group_vars" ||
                                           plugin.text == "ansible.builtin.host_group_vars" ||
                                           plugin.text == "ansible.legacy.host_group_vars";
                                  }) > 0;
  }
  return settings;
}

}  // namespace lamina::ansible
