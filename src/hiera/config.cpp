#include "hiera/config.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <unordered_set>

#include "hiera/ruby.hpp"
#include "hiera/ruby_text.hpp"
#include "read/paths.hpp"
#include "value/build.hpp"
#include "value/format.hpp"
#include "value/suggest.hpp"

namespace lamina::hiera {
namespace {

using Names = std::initializer_list<std::string_view>;

const Names function_keys = {"data_hash", "lookup_key", "data_dig", "hiera3_backend", "v4_data_hash"};
const Names location_keys = {"path", "paths", "glob", "globs", "mapped_paths", "uri", "uris"};

void expect_kind(const Node& node, Kind kind, std::string_view what, std::string_view expected) {
  if (node.kind != kind) fail(format("{} must be {}, not {}", what, expected, describe(node)), {node.origin});
}

const Node& expect_text(const Node& node, std::string_view key) {
  expect_kind(node, Kind::string, format("`{}`", key), "a string");
  if (node.size == 0) fail(format("`{}` must not be empty", key), {node.origin});
  return node;
}

void expect_keys(const Node& mapping, std::string_view what, std::initializer_list<Names> groups) {
  expect_kind(mapping, Kind::mapping, what, "a mapping");
  std::vector<std::string_view> known;
  for (const Names& group : groups) known.insert(known.end(), group);
  for (const auto& [key, value] : mapping.entries()) {
    if (std::ranges::find(known, key->text()) != known.end()) continue;
    fail(format("unknown key `{}` in {}", key->text(), what), {key->origin},
         did_you_mean(key->text(), known));
  }
}

/// The entry with one of these keys, or null. Fails if there are two.
const Entry* one_of(const Node& mapping, Names keys) {
  const Entry* found = nullptr;
  for (const std::string_view key : keys) {
    const Entry* entry = find_entry(mapping, key);
    if (entry == nullptr) continue;
    if (found != nullptr) {
      fail(format("`{}` and `{}` cannot both be given", found->key->text(), key),
           {found->key->origin, entry->key->origin});
    }
    found = entry;
  }
  return found;
}

class ConfigReader {
 public:
  ConfigReader(Config& config, const std::vector<std::string>& skipped)
      : config_(config), skipped_(skipped), whole_{config.file->document->source.get()} {}

  void read(bool of_module) {
    const Node& root = *config_.file->root;
    expect_keys(root, "hiera.yaml",
                {{"version", "defaults", "hierarchy", "default_hierarchy", "plan_hierarchy"}});
    expect_kind(*root.find("version"), Kind::integer, "`version`", "a number");
    defaults_ = given("defaults");
    if (defaults_ == nullptr) defaults_ = made({{"data_hash", "yaml_data"}});
    expect_keys(*defaults_, "`defaults`", {{"datadir", "options", "data_hash", "lookup_key", "data_dig"}});
    default_function_ = one_of(*defaults_, function_keys);

    const Node* hierarchy = given("hierarchy");
    if (hierarchy == nullptr) {
      hierarchy = make_list(*config_.arena, std::array{made({{"name", "Common"}, {"path", "common.yaml"}})});
    }
    config_.hierarchy = levels(*hierarchy);
    if (const Entry* fallback = find_entry(root, "default_hierarchy")) {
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
    expect_kind(list, Kind::list, "a hierarchy", "a list of levels");
    std::vector<Level> result;
    std::unordered_set<const Node*, SameValue, SameValue> names;
    for (const Node* entry : list.items()) {
      expect_keys(*entry, "a level", {{"name", "datadir", "options"}, function_keys, location_keys});
      if (entry->find("name") == nullptr) fail("this level has no `name`", {entry->origin});
      const Node& name = expect_text(*entry->find("name"), "name");
      if (const auto [first, added] = names.insert(&name); !added) {
        fail(format("two levels are named `{}`", name.text()), {(*first)->origin, name.origin});
      }
      config_.level_names.emplace_back(name.text());
      if (std::ranges::find(skipped_, name.text()) != skipped_.end()) continue;

      Level& level = result.emplace_back(Level{.name = &name});
      read_backend(level, *entry);
      read_options(level, *entry);
      read_locations(level, *entry);
      const Node* datadir = setting(*entry, "datadir");
      level.datadir =
          join_path(config_.folder, datadir != nullptr ? expect_text(*datadir, "datadir").text() : "data");
      level.datadir_origin = datadir != nullptr ? datadir->origin : name.origin;
    }
    return result;
  }

  void read_backend(Level& level, const Node& entry) const {
    const Entry* function = one_of(entry, function_keys);
    if (function == nullptr) function = default_function_;
    if (function == nullptr) {
      fail(format("level `{}` names no backend", level.name->text()), {level.name->origin},
           "add `data_hash: yaml_data` to it, or to `defaults`");
    }
    const std::string_view kind = function->key->text();
    const std::string_view name = expect_text(*function->value, kind).text();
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

  void read_options(Level& level, const Node& entry) const {
    const Node* options = setting(entry, "options");
    if (options == nullptr) return;
    expect_kind(*options, Kind::mapping, "`options`", "a mapping");
    if (const Entry* reserved = one_of(*options, {"path", "uri"})) {
      fail(format("Puppet reserves the option `{}`", reserved->key->text()), {reserved->key->origin});
    }
    if (level.backend != Backend::eyaml && options->size != 0) level.stray_options = options;
  }

  static void read_locations(Level& level, const Node& entry) {
    const Entry* locations = one_of(entry, location_keys);
    if (locations == nullptr || locations->key->text().starts_with("uri")) {
      fail(format("level `{}` names no files", level.name->text()), {level.name->origin},
           "give it `path`, `paths`, `glob`, `globs` or `mapped_paths`");
    }
    const std::string_view key = locations->key->text();
    const Node& value = *locations->value;
    if (key.ends_with('s')) {
      expect_kind(value, Kind::list, format("`{}`", key), "a list");
      if (value.size == 0) fail(format("`{}` must not be empty", key), {value.origin});
      for (const Node* item : value.items()) level.templates.push_back(&expect_text(*item, key));
    } else {
      level.templates.push_back(&expect_text(value, key));
    }
    if (key.starts_with("glob")) level.form = Level::Form::globs;
    if (key != "mapped_paths") return;
    if (value.size != 3) {
      fail("`mapped_paths` takes three items", {value.origin}, "as in `[tags, tag, \"tags/%{tag}.yaml\"]`");
    }
    level.form = Level::Form::mapped_paths;
    level.mapped_list = value.items()[0];
    level.mapped_name = value.items()[1];
    level.templates = {value.items()[2]};
  }

  Config& config_;
  const std::vector<std::string>& skipped_;
  Origin whole_;
  const Node* defaults_ = nullptr;
  const Entry* default_function_ = nullptr;
};

}  // namespace

int config_version(const DataFile& file) {
  const Node* written = file.root->find("version");
  if (written == nullptr || written->is_null()) return 3;
  const std::string text = ruby_text(*written);
  int version = 0;
  std::from_chars(text.data(), text.data() + text.size(), version);
  return version;
}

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
  Config config{.file = std::move(file), .folder = std::move(folder)};
  ConfigReader(config, skipped_levels).read(of_module);
  return config;
}

}  // namespace lamina::hiera
