#include "frontends/hiera/config.hpp"

#include <algorithm>
#include <array>
#include <unordered_set>

#include "frontends/hiera/config_schema.hpp"
#include "frontends/hiera/ruby.hpp"
#include "read/paths.hpp"
#include "value/build.hpp"
#include "value/format.hpp"

namespace lamina::hiera {
namespace {

void add_templates(const Node& node, std::vector<const Node*>& templates) {
  if (is_string(node) && node.text().find("%{") != std::string_view::npos) templates.push_back(&node);
  for (std::size_t at = 0; node.is_collection() && at < node.size; ++at) {
    if (node.is_mapping()) add_templates(*node.entries()[at].key, templates);
    add_templates(*node.child(at), templates);
  }
}

/// Takes a file that has passed `check_version_5`.
class ConfigReader {
 public:
  ConfigReader(Config& config, const std::vector<std::string>& skipped)
      : config_(config), skipped_(skipped), whole_{config.file->document->source.get()} {}

  void read(bool of_module) {
    defaults_ = given("defaults");
    if (defaults_ == nullptr) defaults_ = made({{"data_hash", "yaml_data"}});

    const Node* hierarchy = given("hierarchy");
    if (hierarchy == nullptr) {
      hierarchy = make_list(*config_.arena, std::array{made({{"name", "Common"}, {"path", "common.yaml"}})});
    }
    config_.hierarchy = levels(*hierarchy);
    if (const Entry* fallback = find_entry(*config_.file->root, "default_hierarchy")) {
      if (!of_module) fail("only a module may have a `default_hierarchy`", {fallback->key->origin});
      config_.default_hierarchy = levels(*fallback->value);
    }
  }

 private:
  [[nodiscard]] const Node* given(std::string_view key) const {
    const Node* value = config_.file->root->find(key);
    return value == nullptr || is_falsy(*value) ? nullptr : value;
  }

  const Node* made(std::initializer_list<std::pair<std::string_view, std::string_view>> pairs) {
    Arena& arena = *config_.arena;
    Draft mapping(arena, Kind::mapping, whole_);
    for (const auto& [key, text] : pairs) mapping.add(make_key(arena, key), make_string(arena, text, whole_));
    return mapping.seal();
  }

  /// A level's own setting, else the default one, else null.
  [[nodiscard]] const Node* setting(const Node& entry, std::string_view key) const {
    const Node* own = entry.find(key);
    return own != nullptr ? own : defaults_->find(key);
  }

  std::vector<Level> levels(const Node& list) {
    std::vector<Level> result;
    std::unordered_set<const Node*, SameValue, SameValue> names;
    for (const Node* entry : list.items()) {
      const Node& name = *entry->find("name");
      if (const auto [first, added] = names.insert(&name); !added) {
        fail(format("two levels are named `{}`", name.text()), {(*first)->origin, name.origin});
      }
      config_.level_names.emplace_back(name.text());
      if (std::ranges::find(skipped_, name.text()) != skipped_.end()) {
        config_.skipped_before.push_back(result.size());
        continue;
      }

      Level& level = result.emplace_back(Level{.name = &name});
      read_backend(level, *entry);
      const Node* options = setting(*entry, "options");
      if (level.backend != Backend::eyaml && options != nullptr && options->size != 0)
        level.stray_options = options;
      if (options != nullptr) add_templates(*options, level.option_templates);
      read_locations(level, *entry);
      const Node* datadir = setting(*entry, "datadir");
      level.datadir = join_path(config_.folder, datadir != nullptr ? datadir->text() : "data");
      level.datadir_origin = datadir != nullptr ? datadir->origin : name.origin;
    }
    return result;
  }

  void read_backend(Level& level, const Node& entry) const {
    const Entry* function = find_function(entry);
    if (function == nullptr) function = find_function(*defaults_);
    if (function == nullptr) {
      fail(format("level `{}` names no backend", level.name->text()), {level.name->origin},
           "add `data_hash: yaml_data` to it, or to `defaults`");
    }
    const std::string_view kind = function->key->text();
    const std::string_view name = function->value->text();
    if (kind == "data_hash" && name == "yaml_data") {
      level.backend = Backend::yaml;
    } else if (kind == "data_hash" && name == "json_data") {
      level.backend = Backend::json;
    } else if (kind == "lookup_key" && name == "eyaml_lookup_key") {
      level.backend = Backend::eyaml;
    } else {
      const std::string_view cause = name == "hocon_data" ? "reads HOCON" : "is a backend written in Ruby";
      fail(
          format("level `{}` cannot be read: `{}: {}` {}", level.name->text(), kind, name, cause),
          {function->key->origin},
          format("lamina has yaml_data, json_data and eyaml_lookup_key; --skip-level '{}' goes on without it",
                 level.name->text()));
    }
  }

  static void read_locations(Level& level, const Node& entry) {
    const Entry* locations = find_locations(entry);
    if (locations == nullptr || locations->key->text().starts_with("uri")) {
      fail(format("level `{}` names no files", level.name->text()), {level.name->origin},
           "give it `path`, `paths`, `glob`, `globs` or `mapped_paths`");
    }
    const std::string_view key = locations->key->text();
    const Node& value = *locations->value;
    if (key == "mapped_paths") {
      level.form = Level::Form::mapped_paths;
      level.mapped_list = value.items()[0];
      level.mapped_name = value.items()[1];
      level.templates = {value.items()[2]};
      return;
    }
    if (key.starts_with("glob")) level.form = Level::Form::globs;
    level.templates = value.is_list() ? Items(value.items().begin(), value.items().end()) : Items{&value};
  }

  Config& config_;
  const std::vector<std::string>& skipped_;
  Origin whole_;
  const Node* defaults_ = nullptr;
};

}  // namespace

Config read_config(DataFilePtr file, std::string folder, bool of_module,
                   const std::vector<std::string>& skipped_levels) {
  if (const int version = config_version(*file); version != 5) {
    const Node* written = file->root->find("version");
    fail(
        format("{} is of version {}, and only version 5 is supported", file->document->source->name, version),
        {written != nullptr ? written->origin : Origin{file->document->source.get()}},
        written != nullptr ? "convert it to version 5"
                           : "Puppet takes a file without `version: 5` for version 3");
  }
  check_version_5(*file);
  Config config{.file = std::move(file), .folder = std::move(folder)};
  ConfigReader(config, skipped_levels).read(of_module);
  return config;
}

}  // namespace lamina::hiera
