#include "model/project_file.hpp"

#include <algorithm>
#include <initializer_list>

#include "model/facts.hpp"
#include "read/paths.hpp"
#include "read/scalar.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"
#include "value/suggest.hpp"

namespace lamina {
namespace {

using Words = std::initializer_list<std::string_view>;

void expect_shape(bool fits, const Node& node, std::string_view what, std::string_view wanted) {
  if (!fits) fail(format("{} must be {}, but this is {}", what, wanted, describe(node)), {node.origin});
}

void expect_word(const Node& word, std::string_view what, Words known) {
  if (std::find(known.begin(), known.end(), word.text()) != known.end()) return;
  fail(format("unknown {} `{}`", what, word.text()), {word.origin},
       hint_among(word.text(), {known.begin(), known.end()}));
}

void expect_keys(const Node& mapping, std::string_view what, Words known) {
  expect_shape(mapping.is_mapping(), mapping, what, "a mapping");
  for (const Entry& entry : mapping.entries()) expect_word(*entry.key, "key", known);
}

/// Null if the key is absent or null.
const Node* given(const Node& mapping, std::string_view key) {
  const Node* value = mapping.find(key);
  return value != nullptr && !value->is_null() ? value : nullptr;
}

const Node* given_text(const Node& mapping, std::string_view key) {
  const Node* value = given(mapping, key);
  if (value != nullptr)
    expect_shape(value->is_scalar() && value->size > 0, *value, format("`{}`", key), "a name");
  return value;
}

bool given_flag(const Node& mapping, std::string_view key) {
  const Node* value = given(mapping, key);
  if (value == nullptr) return false;
  const auto flag = value->is_scalar() ? read_boolean(value->text(), Dialect::salt) : std::nullopt;
  expect_shape(flag.has_value(), *value, format("`{}`", key), "true or false");
  return flag == true;
}

void read_path(LayerRule& rule, const Node& path) {
  expect_shape(path.is_scalar() && !path.is_null() && path.size > 0, path, "a layer",
               "a path, or a mapping with `file` or `settings`");
  rule.written = &path;
  rule.path = parse_format(path.text(), path.origin);
  for (const auto& [literal, reference] : rule.path.parts) {
    rule.is_glob |= is_glob(literal);
    if (reference && !reference->is_fact) {
      fail("a layer's path can only hold facts", {path.origin},
           format("write ${{fact:{}}}", to_string(reference->path)));
    }
  }
  std::string& start = rule.path.parts.front().literal;
  if (start.find('/') != std::string::npos) start = expand_home(start);
}

std::vector<Condition> read_conditions(const Node& when) {
  expect_shape(when.is_mapping(), when, "`when`", "a mapping from facts to globs");
  std::vector<Condition> conditions;
  for (const auto& [fact, value] : when.entries()) {
    if (value->is_mapping()) {
      fail("a condition must be a glob or a list of them, but this is a mapping", {value->origin},
           "name a nested fact with dots, as in `os.family: Debian`");
    }
    const auto globs = items_of(value);
    for (const Node* glob : globs)
      expect_shape(glob->is_scalar() && !glob->is_blank(), *glob, "a condition", "a glob or a list of them");
    conditions.push_back(
        {parse_key_path(fact->text(), fact->origin), fact->origin, {globs.begin(), globs.end()}});
  }
  return conditions;
}

LayerRule read_layer(const Node& layer) {
  LayerRule rule;
  if (!layer.is_mapping()) {
    read_path(rule, layer);
    return rule;
  }
  expect_keys(layer, "a layer", {"file", "settings", "under", "when", "optional", "required"});
  const Node* file = given_text(layer, "file");
  const Node* settings = given_text(layer, "settings");
  if ((file == nullptr) == (settings == nullptr))
    fail("a layer needs either `file` or `settings`", {layer.origin});
  rule.is_settings = settings != nullptr;
  read_path(rule, rule.is_settings ? *settings : *file);
  if (const Node* under = given_text(layer, "under")) {
    rule.under = parse_key_path(under->text(), under->origin);
    if (!rule.is_settings)
      fail("`under` goes with `settings`", {under->origin}, "in a layer, write `key: !include FILE`");
    if (has_index(rule.under)) fail("`under` cannot name a list's item", {under->origin});
  }
  if (const Node* when = layer.find("when")) {
    rule.when = read_conditions(*when);
    rule.when_origin = when->origin;
  }
  rule.optional = given_flag(layer, "optional");
  rule.required = given_flag(layer, "required");
  return rule;
}

std::span<const Node* const> read_ignored_rules(const Node& lint) {
  expect_keys(lint, "`lint`", {"ignore"});
  const Node* ignore = given(lint, "ignore");
  if (ignore == nullptr) return {};
  expect_shape(ignore->is_list(), *ignore, "`ignore`", "a list of rules");
  for (const Node* rule : ignore->items())
    expect_shape(rule->kind == Kind::string, *rule, "a rule", "a name");
  return ignore->items();
}

}  // namespace

ProjectFile read_project_file(const Node& root) {
  expect_keys(root, "a project file", {"layers", "hosts", "dialect", "lists", "lint"});
  ProjectFile project{.hosts = given_text(root, "hosts")};
  if (const Node* dialect = given_text(root, "dialect")) {
    expect_word(*dialect, "dialect", {"yaml", "borgmatic", "salt", "puppet"});
    project.dialect = parse_dialect(dialect->text());
  }
  if (const Node* lists = given_text(root, "lists")) {
    expect_word(*lists, "rule for lists", {"replace", "append"});
    project.lists = lists->text() == "append" ? Lists::append : Lists::replace;
  }
  if (const Node* lint = given(root, "lint")) project.ignored_lint_rules = read_ignored_rules(*lint);
  const Node* layers = root.find("layers");
  if (layers == nullptr)
    fail("a project file needs `layers`", {root.origin},
         "list its files, lowest first: `layers: [common.yaml]`");
  expect_shape(layers->is_list(), *layers, "`layers`", "a list");
  for (const Node* layer : layers->items()) project.layers.push_back(read_layer(*layer));
  return project;
}

}  // namespace lamina
