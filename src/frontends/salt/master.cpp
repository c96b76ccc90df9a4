#include "frontends/salt/master.hpp"

#include "model/shapes.hpp"
#include "read/paths.hpp"
#include "value/format.hpp"

namespace lamina::salt {
namespace {

std::vector<NamedFile> named_roots(const Opening& opening, std::string_view option) {
  std::vector<NamedFile> roots = opening.options.files(option);
  const std::vector<std::string> names = opening.options.texts(option);
  for (std::size_t at = 0; at < roots.size(); ++at) {
    auto& [folder, asked_at] = roots[at];
    if (folder.named_by_user)
      folder = named_in_project(opening.loader.workspace(), opening.inputs, names[at]);
    if (opening.loader.workspace().files().kind(folder.path) != FileKind::folder)
      fail(format("`{}` names {}, but there is no such folder", option, folder.name), {asked_at});
  }
  return roots;
}

/// A repository's own `top.sls`, beside a folder `pillar`, is that of its states.
std::vector<NamedFile> pillar_roots(const Opening& opening) {
  if (std::vector<NamedFile> named = named_roots(opening, "pillar"); !named.empty()) return named;
  const std::string_view folder = opening.marker ? folder_of(opening.marker->name) : "";
  return {{opening.loader.workspace().locate(folder.empty() ? "." : folder)}};
}

std::vector<NamedFile> state_roots(const Opening& opening) {
  if (std::vector<NamedFile> named = named_roots(opening, "states"); !named.empty()) return named;
  return {{opening.loader.workspace().locate("salt")}};
}

std::vector<FileName> inside(const Roots& roots) {
  std::vector<FileName> names;
  for (const NamedFile& root : roots.folders()) names.push_back(Roots::inside(root));
  return names;
}

Rules merge_rules(std::string_view strategy, bool merges_lists) {
  // Without yamlex's tags, `aggregate` merges only the top level.
  if (strategy == "overwrite" || strategy == "aggregate") return Rules::replacing;
  return merges_lists && strategy != "none" ? Rules::merging_union : Rules::merging;
}

const Node* given_mapping(const Node& settings, std::string_view key) {
  const Node* value = given(settings, key);
  if (value != nullptr) expect_shape(value->is_mapping(), *value, format("`{}`", key), "a mapping");
  return value;
}

}  // namespace

void refuse_external_pillar(const Node& setting) {
  const Node* first = setting.is_list() && setting.size > 0 ? setting.child(0) : &setting;
  const bool has_name = first->is_mapping() && first->size > 0;
  fail(format("the external pillar{} cannot be known from files",
              has_name ? format(" `{}`", name_of(*first->entries().front().key)) : ""),
       {setting.origin},
       "lamina compiles only the pillar's own files; leave `ext_pillar` out to see that part");
}

Master::Master(const Opening& opening)
    : loader(opening.loader),
      pillar(loader.workspace(), pillar_roots(opening)),
      states(loader.workspace(), state_roots(opening)),
      settings_loader(loader.workspace(),
                      {.guards_layers = loader.guards_layers(), .include_roots = inside(states)}),
      skipped(opening.options.texts("skip")),
      named_environment(opening.options.text("environment")),
      environment(named_environment.value_or("base")),
      project_file(opening.project_file),
      trusts_templates(opening.options.flag("trust_templates")),
      salt_call(opening.options.text("salt_call")) {
  const OptionValues& options = opening.options;
  if (salt_call && salt_call->find('/') != std::string::npos)
    salt_call = join_path(directory_of(opening.inputs), *salt_call);
  if (const Node* external = options.written("ext_pillar")) refuse_external_pillar(*external);
  std::string strategy = "smart";
  bool merges_lists = options.flag("merge_lists");
  if (const std::optional<NamedFile> file = options.file("master_config")) {
    config = loader.require(file->file, {.dialect = Dialect::salt, .foreign_tags = true}, file->asked_at);
    const Node& root = *config->root;
    expect_shape(root.is_mapping() || root.is_blank(), root, "a master's configuration", "a mapping");
    if (const Node* external = given(root, "ext_pillar"); external != nullptr && external->size > 0)
      refuse_external_pillar(*external);
    if (const Node* name = given_text(root, "pillar_source_merging_strategy")) {
      strategy = name->text();
      choose_among("pillar_source_merging_strategy", strategy, merge_strategies, name->origin);
    }
    if (const Node* name = given_text(root, "renderer")) renderer = name->text();
    merges_lists = merges_lists || given_flag(root, "pillar_merge_lists");
    includes_override = given_flag(root, "pillar_includes_override_sls");
    nodegroups = given_mapping(root, "nodegroups");
    jinja_env = given_mapping(root, "jinja_env");
    jinja_sls_env = given_mapping(root, "jinja_sls_env");
  }
  strategy = options.text("merge_strategy").value_or(strategy);
  rules = merge_rules(strategy, merges_lists);
  overwrites = strategy == "overwrite";
  if (options.written("nodegroups") != nullptr) nodegroups = given_mapping(*project_file->root, "nodegroups");
  if (!pillar.find("top.sls")) {
    fail(format("there is no top.sls in {}", pillar.describe()), {pillar.folders().front().asked_at},
         "name the folder that holds the pillar's top.sls with --project, --pillar or `pillar:`");
  }
}

}  // namespace lamina::salt
