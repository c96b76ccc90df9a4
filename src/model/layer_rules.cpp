#include "model/layer_rules.hpp"

#include <algorithm>
#include <initializer_list>

#include "model/facts.hpp"
#include "model/shapes.hpp"
#include "read/paths.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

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

KeyPath read_keys(const Node& layer, std::string_view option) {
  const Node* written = given_text(layer, option);
  if (written == nullptr) return {};
  KeyPath path = parse_key_path(written->text(), written->origin);
  if (has_index(path)) fail(format("`{}` cannot name a list's item", option), {written->origin});
  return path;
}

LayerRule read_layer(const Node& layer) {
  LayerRule rule;
  if (!layer.is_mapping()) {
    read_path(rule, layer);
    return rule;
  }
  expect_keys(layer, "a layer", {"file", "settings", "from", "under", "when", "optional", "required"});
  const Node* file = given_text(layer, "file");
  const Node* settings = given_text(layer, "settings");
  if ((file == nullptr) == (settings == nullptr))
    fail("a layer needs either `file` or `settings`", {layer.origin});
  rule.is_settings = settings != nullptr;
  read_path(rule, rule.is_settings ? *settings : *file);
  rule.from = read_keys(layer, "from");
  rule.under = read_keys(layer, "under");
  if (rule.is_settings && !rule.from.empty())
    fail("`from` goes with `file`", {layer.find("from")->origin},
         "a settings file's values are in its `config` and `lookup`");
  if (const Node* when = layer.find("when")) {
    rule.when = read_conditions(*when);
    rule.when_origin = when->origin;
  }
  rule.optional = given_flag(layer, "optional");
  rule.required = given_flag(layer, "required");
  return rule;
}

}  // namespace

std::vector<LayerRule> read_layer_rules(const Node& layers) {
  expect_shape(layers.is_list(), layers, "`layers`", "a list");
  std::vector<LayerRule> rules;
  for (const Node* layer : layers.items()) rules.push_back(read_layer(*layer));
  const auto globs = std::make_shared<std::set<std::string_view>>();
  for (LayerRule& rule : rules) {
    rule.project_globs = globs;
    for (const Condition& condition : rule.when) {
      for (const Node* glob : condition.globs) globs->insert(glob->text());
    }
  }
  return rules;
}

}  // namespace lamina
