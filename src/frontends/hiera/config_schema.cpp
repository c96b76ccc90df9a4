#include "frontends/hiera/config_schema.hpp"

#include <algorithm>
#include <charconv>
#include <unordered_set>

#include "frontends/hiera/pattern.hpp"
#include "frontends/hiera/ruby.hpp"
#include "frontends/hiera/ruby_text.hpp"
#include "model/facts.hpp"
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

void expect_filled(const Node& node, Kind kind, std::string_view key) {
  expect_kind(node, kind, format("`{}`", key), kind == Kind::list ? "a list" : "a string");
  if (node.size == 0) fail(format("`{}` must not be empty", key), {node.origin});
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

void check_options(const Node& options) {
  expect_kind(options, Kind::mapping, "`options`", "a mapping");
  const Pattern option_name(R"(\A[A-Za-z](:?[0-9A-Za-z_-]*[0-9A-Za-z])?\z)", {});
  for (const auto& [key, value] : options.entries()) {
    if (key->text() == "path" || key->text() == "uri")
      fail(format("Puppet reserves the option `{}`", key->text()), {key->origin});
    if (!option_name.matches(key->text(), key->origin)) {
      fail(format("Puppet refuses `{}` as an option's name", key->text()), {key->origin},
           "it must start with a letter and end with a letter or a digit");
    }
  }
}

/// The values of a level or of `defaults`.
void check_settings(const Node& settings) {
  for (const auto& [key, value] : settings.entries()) {
    const std::string_view name = key->text();
    if (name == "options") {
      check_options(*value);
    } else if (name.ends_with('s')) {
      expect_filled(*value, Kind::list, name);
      for (const Node* item : value->items()) expect_filled(*item, Kind::string, name);
    } else {
      expect_filled(*value, Kind::string, name);
    }
    if (name == "mapped_paths" && value->size != 3)
      fail("`mapped_paths` takes three items", {value->origin}, "as in `[tags, tag, \"tags/%{tag}.yaml\"]`");
  }
  find_function(settings);
  find_locations(settings);
}

void check_levels(const Node& levels) {
  expect_kind(levels, Kind::list, "a hierarchy", "a list of levels");
  for (const Node* level : levels.items()) {
    expect_keys(*level, "a level", {{"name", "datadir", "options"}, function_keys, location_keys});
    if (level->find("name") == nullptr) fail("this level has no `name`", {level->origin});
    check_settings(*level);
  }
}

void check_version_3_entry(const Entry& entry) {
  const std::string_view name = entry.key->text();
  const Node& value = *entry.value;
  if (name == "logger") return expect_filled(value, Kind::string, name);
  if (name != "version" && name != "backends" && name != "hierarchy" && name != "merge_behavior" &&
      name != "deep_merge_options")
    fail(format("unknown key `{}` in hiera.yaml", name), {entry.key->origin});
  if (is_falsy(value)) return;  // it gets its default
  if (name == "version") {
    expect_kind(value, Kind::integer, "`version`", "a number");
  } else if (name == "deep_merge_options") {
    expect_kind(value, Kind::mapping, "`deep_merge_options`", "a mapping");
    for (const auto& [key, option] : value.entries()) {
      if (option->kind != Kind::boolean)
        expect_kind(*option, Kind::string, "a merge option", "a string or a boolean");
    }
  } else if (name == "merge_behavior") {
    expect_filled(value, Kind::string, name);
    if (value.text() != "native" && value.text() != "deep" && value.text() != "deeper")
      fail("`merge_behavior` must be native, deep or deeper", {value.origin});
  } else {
    for (const Node* item : items_of(entry.value)) expect_filled(*item, Kind::string, name);
  }
}

}  // namespace

int config_version(const DataFile& file) {
  const Node* written = file.root->find("version");
  if (written == nullptr || is_falsy(*written)) return 3;
  const std::string text = ruby_text(*written);
  int version = 0;
  std::from_chars(text.data(), text.data() + text.size(), version);
  return version;
}

void check_version_3(const DataFile& file) {
  std::unordered_set<std::string_view> backends{"yaml"};
  if (const Node* written = file.root->find("backends"); written != nullptr && !is_falsy(*written)) {
    backends.clear();
    for (const Node* name : items_of(written)) backends.insert(name->is_scalar() ? name->text() : "");
  }
  for (std::size_t i = 0; i < file.root->size; ++i) {
    const Entry& entry = file.root->entries()[i];
    if (backends.contains(entry.key->text())) {
      expect_kind(*entry.value, Kind::mapping, "a backend's settings", "a mapping");
    } else {
      file.traits[i].check();
      check_version_3_entry(entry);
    }
  }
}

void check_version_5(const DataFile& file) {
  expect_keys(*file.root, "hiera.yaml",
              {{"version", "defaults", "hierarchy", "default_hierarchy", "plan_hierarchy"}});
  for (const DataFile::Traits& traits : file.traits) traits.check();
  for (const auto& [key, value] : file.root->entries()) {
    const std::string_view name = key->text();
    if (is_falsy(*value) && (name == "defaults" || name == "hierarchy")) continue;  // it gets its default
    if (name == "version") {
      expect_kind(*value, Kind::integer, "`version`", "a number");
    } else if (name == "defaults") {
      expect_keys(*value, "`defaults`", {{"datadir", "options", "data_hash", "lookup_key", "data_dig"}});
      check_settings(*value);
    } else {
      check_levels(*value);
    }
  }
}

const Entry* find_function(const Node& level) { return one_of(level, function_keys); }
const Entry* find_locations(const Node& level) { return one_of(level, location_keys); }

}  // namespace lamina::hiera
