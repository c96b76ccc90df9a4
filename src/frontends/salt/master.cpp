#include "frontends/salt/master.hpp"

#include <algorithm>
#include <array>

#include "model/shapes.hpp"
#include "read/paths.hpp"
#include "value/build.hpp"
#include "value/format.hpp"
#include "value/text.hpp"
#include "write/writer.hpp"

namespace lamina::salt {
namespace {

constexpr auto jinja_settings = std::to_array<std::string_view>(
    {"jinja_env", "jinja_sls_env", "jinja_trim_blocks", "jinja_lstrip_blocks", "allow_undefined"});

std::vector<NamedFile> named_roots(const Opening& opening, std::string_view option) {
  std::vector<NamedFile> roots = opening.options.files(option);
  const Workspace& workspace = opening.loader.workspace();
  for (const NamedFile& root : roots) {
    if (workspace.has_folder(root.file)) continue;
    fail(format("`{}` names {}, but there is no such folder", option, root.file.name), {root.asked_at},
         suggest_map(workspace, root));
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

/// With other delimiters or line statements, any text may be a template.
bool changes_jinja_syntax(const Node* options) {
  return options != nullptr && std::ranges::any_of(options->entries(), [](const Entry& option) {
           return option.key->text().ends_with("_string") || option.key->text().ends_with("_prefix");
         });
}

/// Each has a top file of its own. `__env__` stands for the one that is asked for.
void refuse_other_environments(const Node* pillar_roots) {
  if (pillar_roots == nullptr) return;
  for (const Entry& entry : pillar_roots->entries()) {
    if (entry.key->text() == "base" || entry.key->text() == "__env__") continue;
    fail(format("Salt would also merge the pillar of the environment `{}`", name_of(*entry.key)),
         {entry.key->origin}, std::string(environment_hint));
  }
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
      project_file(opening.project_file),
      trusts_templates(opening.options.flag("trust_templates")),
      salt_call(opening.options.text("salt_call")) {
  const OptionValues& options = opening.options;
  if (salt_call && salt_call->find('/') != std::string::npos)
    salt_call = join_path(directory_of(opening.inputs), *salt_call);
  if (const Node* external = options.written("ext_pillar")) refuse_external_pillar(*external);
  merges_lists = options.flag("merge_lists");
  if (const std::optional<NamedFile> file = options.file("master_config")) read_config(*file);
  strategy_ = options.text("merge_strategy").value_or(strategy_);
  rules = merge_rules(strategy_, merges_lists);
  if (options.written("nodegroups") != nullptr) nodegroups = given_mapping(*project_file->root, "nodegroups");
  if (!pillar.find(top_file)) {
    fail(format("there is no {} in {}", top_file, pillar.describe()), {pillar.folders().front().asked_at},
         "name the folder that holds the pillar's top file with --project, --pillar or `pillar:`");
  }
}

void Master::read_config(const NamedFile& file) {
  config = loader.require(file.file, {.dialect = Dialect::salt, .foreign_tags = true}, file.asked_at);
  const Node& root = *config->root;
  expect_shape(root.is_mapping() || root.is_blank(), root, "a master's configuration", "a mapping");
  if (const Node* external = given(root, "ext_pillar"); external != nullptr && external->size > 0)
    refuse_external_pillar(*external);
  if (const Node* name = given_text(root, "pillarenv"); name != nullptr && !named_environment)
    named_environment = name->text();
  if (!named_environment) refuse_other_environments(given_mapping(root, "pillar_roots"));
  if (const Node* name = given_text(root, "pillar_source_merging_strategy")) {
    strategy_ = name->text();
    choose_among("pillar_source_merging_strategy", strategy_, merge_strategies, name->origin);
  }
  if (const Node* name = given_text(root, "state_top"))
    top_file = trimmed(replaced(name->text(), "salt://", ""), "/");
  if (const Node* name = given_text(root, "renderer")) renderer = name->text();
  merges_lists = merges_lists || given_flag(root, "pillar_merge_lists");
  includes_override = given_flag(root, "pillar_includes_override_sls");
  nodegroups = given_mapping(root, "nodegroups");
  has_own_jinja_syntax = changes_jinja_syntax(given_mapping(root, "jinja_env")) ||
                         changes_jinja_syntax(given_mapping(root, "jinja_sls_env"));
}

std::string Master::template_options() const {
  Arena arena;
  Draft options(arena, Kind::mapping);
  for (const std::string_view key : jinja_settings) {
    if (const Node* value = config != nullptr ? given(*config->root, key) : nullptr)
      options.add(make_key(arena, key), value);
  }
  options.add(make_key(arena, "renderer"), make_string(arena, renderer));
  options.add(make_key(arena, "saltenv"), make_string(arena, environment()));
  options.add(make_key(arena, "pillarenv"),
              named_environment ? make_string(arena, environment()) : make_scalar(arena, Kind::null, "null"));
  options.add(make_key(arena, "pillar_merge_lists"),
              make_scalar(arena, Kind::boolean, merges_lists ? "true" : "false"));
  return to_flow(*options.seal(), Dialect::salt);
}

}  // namespace lamina::salt
