#include "fleet/schema_rules.hpp"

#include "model/facts.hpp"
#include "model/layer_paths.hpp"
#include "model/shapes.hpp"
#include "value/format.hpp"

namespace lamina {

SchemaRules::SchemaRules(const Opening& opening)
    : workspace_(&opening.loader.workspace()), directory_(directory_of(opening.inputs)) {
  const std::optional<std::string>& named = opening.inputs.schema;
  if (opening.project_file != nullptr) {
    const Node& project = *opening.project_file->root;
    add_written(given(project, "schema"), false);
    if (named) all.clear();
    add_written(given(project, "facts_schema"), true);
  }
  if (named) add({.is_named_by_user = true}, *make_string(*arena_, *named));
}

void SchemaRules::add_written(const Node* setting, bool is_for_facts) {
  if (setting == nullptr) return;
  for (const Node* item : items_of(setting)) {
    SchemaRule rule{.is_for_facts = is_for_facts};
    const Node* path = item;
    if (item->find("file") != nullptr) {
      expect_keys(*item, "a schema's name", {"file", "optional"});
      rule.path.optional = given_flag(*item, "optional");
      path = item->find("file");
    }
    expect_shape(path->kind == Kind::string && path->size > 0, *path,
                 is_for_facts ? "`facts_schema`" : "`schema`", "the path of a schema's file");
    add(std::move(rule), *path);
  }
}

void SchemaRules::add(SchemaRule rule, const Node& path) {
  rule.path.written = &path;
  rule.path.path = parse_format(path.text(), path.origin);
  std::string name;
  bool takes_facts = false;
  for (const auto& [literal, reference] : rule.path.path.parts) {
    if (reference && !reference->is_fact) {
      fail("a schema's path can only hold facts", {path.origin},
           format("write ${{fact:{}}}", to_string(reference->path)));
    }
    name += literal;
    takes_facts = takes_facts || reference;
  }
  if (name.starts_with("https://") || name.starts_with("http://")) {
    fail("this schema is on the network, which lamina never reads", {path.origin},
         "save it in the project, and name that file");
  }
  if (!takes_facts) rule.file = locate(rule, name);
  all.push_back(std::move(rule));
}

FileName SchemaRules::locate(const SchemaRule& rule, const std::string& name) const {
  return rule.is_named_by_user ? named_by_user(*workspace_, directory_, name)
                               : workspace_->locate(expand_home(name));
}

std::vector<FileName> SchemaRules::files(const SchemaRule& rule, const Host& host, Dialect dialect) const {
  if (rule.file) return {*rule.file};
  Chooser chooser(host, Rules::patch, false);
  std::vector<FileName> found;
  for (const LayerPath& path : paths_for_host(rule.path, chooser, dialect, false))
    found.push_back(locate(rule, path.path));
  return found;
}

}  // namespace lamina
