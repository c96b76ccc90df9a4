#include "model/rule_layers.hpp"

#include <algorithm>

#include "model/file_part.hpp"
#include "read/paths.hpp"
#include "read/renderers.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

constexpr std::size_t most_remembered_bytes = 64 * limits::mebibyte;
constexpr std::size_t bytes_of_a_path = 256;

bool has_placeholder(const LayerRule& rule) { return rule.path.parts.front().reference.has_value(); }

bool names_id(const Expression::Part& part) {
  return part.reference && part.reference->path.size() == 1 && part.reference->path.front().key == "id";
}

bool is_for_one_host(const LayerRule& rule) { return std::ranges::any_of(rule.path.parts, names_id); }

std::size_t bytes_held_by(const DocumentPtr& document) {
  std::size_t bytes = 0;
  for (const Document* read : with_includes({document}))
    bytes += read->source->text.size() + read->arena->bytes();
  return bytes;
}

bool has_placeholder_in_folder(const LayerRule& rule) {
  return std::any_of(rule.path.parts.begin() + 1, rule.path.parts.end(), [](const Expression::Part& part) {
    return part.literal.find('/') != std::string::npos;
  });
}

}  // namespace

RuleLayers::RuleLayers(const Opening& opening, const Node& layers, Syntax syntax)
    : loader_(opening.loader),
      project_(opening.project_file),
      syntax_(syntax),
      rules_(read_layer_rules(layers)),
      own_paths_(opening.own_paths),
      near_misses_(loader_.workspace()) {
  for (std::string& path : own_paths_) {
    if (loader_.workspace().files().kind(path) == FileKind::folder)
      path = folder_of(loader_.workspace().locate(join_path(path, ".")).path);
  }
}

std::vector<LevelPath> RuleLayers::levels() const {
  std::vector<LevelPath> levels;
  for (const LayerRule& rule : rules_) {
    const LevelPath level = levels.emplace_back(level_of(rule));
    if (!rule.is_settings) continue;
    for (const std::string_view name : settings_file_names)
      levels.emplace_back(level).end += format("/{}", name);
  }
  return levels;
}

std::vector<std::string> RuleLayers::patterns() const { return globs_of(levels()); }

DocumentPtr RuleLayers::read_unloaded(const FileName& file) const {
  if (std::ranges::find(own_paths_, file.path) != own_paths_.end()) return nullptr;
  const bool may_be_settings =
      std::ranges::any_of(rules_, &LayerRule::is_settings) && file.name.ends_with(".yml");
  DocumentPtr document =
      loader_.load(file, may_be_settings ? Syntax{Dialect::salt} : syntax_, {}, Arena::Use::once);
  if (document != nullptr) require_layer(*document->root);
  return document;
}

void RuleLayers::choose(Chooser& chooser) const {
  if (chooser.explains) chooser.selection.arena->keep(project_);
  std::vector<Miss> misses;
  for (const LayerRule& rule : rules_) {
    chooser.attempt([&] {
      for (const LayerPath& path : paths_for_host(rule, chooser, syntax_.dialect, loader_.guards_layers()))
        chooser.attempt([&] { add(chooser, rule, path, misses); });
    });
  }
  for (const Miss& miss : misses) chooser.attempt([&] { reject_unless_loaded(miss, chooser.selection); });
}

void RuleLayers::add(Chooser& chooser, const LayerRule& rule, const LayerPath& path,
                     std::vector<Miss>& misses) const {
  Found unshared;
  const Found& found = find(rule, path.path, unshared);
  if (found.parts.empty()) {
    for (const DocumentPtr& file : found.files) chooser.add_file(file, path.reason);
  }
  for (Layer part : found.parts) {
    chooser.note_read(part.file);
    chooser.selection.arena->keep(part.arena);
    part.operand.rules = chooser.rules;
    part.reason = path.reason;
    if (part.operand.value != nullptr) chooser.add(std::move(part));
  }
  for (const SettingsFile& settings : found.settings) settings.choose(chooser, path.reason);
  if (found.near) misses.push_back({&rule, path, *found.near});
  if (!chooser.explains || !found.files.empty() || !found.settings.empty()) return;
  chooser.selection.skipped.push_back(
      {path.path, rule.is_glob ? "no file matches" : "there is no such file"});
  if (!rule.is_glob && !rule.is_settings && rule.from.empty() && rule.under.empty())
    chooser.selection.vacancies.push_back({path.path, chooser.selection.layers.size()});
  if (!found.near && loader_.guards_layers()) note_misspelling(chooser, rule, path);
}

void RuleLayers::note_misspelling(Chooser& chooser, const LayerRule& rule, const LayerPath& path) const {
  const Origin& at = rule.written->origin;
  for (const Node* fact : path.facts) {
    if (fact == chooser.facts.find("id") || rule.is_named_in_project(fact->text())) continue;
    const std::optional<FileName> near = near_misses_.misspelled(path.path, fact->text(), at);
    if (near && !is_own_file(rule, *near))
      chooser.selection.findings.push_back(missing_layer(path.path, *near, *fact, at));
  }
}

void RuleLayers::reject_unless_loaded(const Miss& miss, const Selection& selection) {
  for (const Document* loaded : with_includes(selection.files)) {
    if (loaded->source->path == miss.near.path) return;
  }
  Diagnostic error{
      format("there is no {}, but there is {}", miss.path.path, miss.near.name),
      {{miss.rule->written->origin, "this layer would be skipped"}},
      "they differ only in letter case, spaces or their ending; correct the fact, or rename the file"};
  if (miss.path.facts.empty())
    error.hint = "correct the pattern, rename the file, or give the layer `optional: true`";
  for (const Node* fact : miss.path.facts) {
    if (fact->has(secret)) error.title = "a fact narrowly misses a layer's file";
    if (miss.near.name.find(fact->text()) == std::string::npos)
      error.places.emplace_back(fact->origin, "the fact");
  }
  fail(std::move(error));
}

/// Git keeps no empty folder, and a project starts with no host that has a file of its own.
void RuleLayers::require_fixed_folder(const LayerRule& rule) const {
  const bool is_by_name_alone =
      has_placeholder(rule) && std::ranges::all_of(rule.path.parts, [](const auto& part) {
        return !part.reference || names_id(part);
      });
  if (rule.optional || is_by_name_alone) return;
  const std::string& start = rule.path.parts.front().literal;
  const std::string_view folder = rule.is_glob ? fixed_folder_of(start) : folder_of(start);
  const Workspace& workspace = loader_.workspace();
  if (workspace.has_folder(workspace.locate(join_path(folder, ".")))) return;
  const std::string to_map = workspace.suggest_map(folder, {project_->source->name});
  workspace.fail_missing_folder(workspace.locate(folder), rule.written->origin,
                                to_map.empty() ? "create it, or give the layer `optional: true`" : to_map);
}

// The loader remembers files too, but this also saves each host the globs and the checks on settings.
const RuleLayers::Found& RuleLayers::find(const LayerRule& rule, const std::string& path,
                                          Found& unshared) const {
  if (is_for_one_host(rule)) return unshared = load(rule, path, Arena::Use::once);
  const std::pair key(&rule, path);
  {
    const std::shared_lock lock(mutex_);
    if (const auto known = found_.find(key); known != found_.end()) return known->second;
  }
  unshared = load(rule, path, Arena::Use::shared);
  const std::lock_guard lock(mutex_);
  if (found_bytes_ > most_remembered_bytes) return unshared;
  found_bytes_ += unshared.bytes;
  return found_.try_emplace(key, std::move(unshared)).first->second;
}

/// A layer may name an inventory's folder outright, but a host's fact must not lead to other hosts' facts.
bool RuleLayers::is_own_file(const LayerRule& rule, const FileName& file) const {
  const auto is_own = [&](std::string_view path) {
    return std::find(own_paths_.begin(), own_paths_.end(), path) != own_paths_.end();
  };
  return is_own(file.path) || (is_own(folder_of(file.path)) && has_placeholder_in_folder(rule));
}

RuleLayers::Found RuleLayers::load(const LayerRule& rule, const std::string& path, Arena::Use use) const {
  const Workspace& workspace = loader_.workspace();
  const Origin& at = rule.written->origin;
  Found found{.bytes = bytes_of_a_path};
  for (FileName& file : rule.is_glob ? workspace.glob(path, at) : std::vector{workspace.locate(path)}) {
    const bool is_own = is_own_file(rule, file);
    if (is_own && rule.is_glob) continue;
    if (is_own && has_placeholder(rule))
      fail(format("a fact leads this layer to {}, which is no layer", file.name), {at});
    if (rule.is_settings) file = find_settings_file(workspace, file, at);
    DocumentPtr document = loader_.load(file, rule.is_settings ? Syntax{Dialect::salt} : syntax_, at, use);
    if (document == nullptr) {
      if (rule.required || !has_placeholder(rule))
        workspace.fail_missing(file, at, workspace.suggest_map(path, {project_->source->name}));
      continue;
    }
    if (use == Arena::Use::shared) found.bytes += bytes_held_by(document);
    if (rule.is_settings) {
      reject_template(settings_renderers(*document->source));
      found.settings.emplace_back(std::move(document), std::nullopt, rule.under, Dialect::salt,
                                  workspace.warnings());
    } else {
      if (!rule.from.empty() || !rule.under.empty())
        found.parts.push_back(part_of_file(document, rule.from, rule.under, at));
      found.files.push_back(std::move(document));
    }
  }
  if (!found.files.empty() || !found.settings.empty()) return found;
  workspace.reject_broken_folder(workspace.locate(path), at);
  if (rule.required) fail(format("no file matches {}, and the layer is required", path), {at});
  if (!loader_.guards_layers()) return found;
  require_fixed_folder(rule);
  if (!has_placeholder(rule) && rule.optional) return found;
  found.near = near_misses_.respelled(path, rule.is_glob, at);
  for (const std::string_view name : settings_file_names) {
    if (rule.is_settings && !found.near)
      found.near = near_misses_.respelled(join_path(path, name), rule.is_glob, at);
  }
  if (found.near && is_own_file(rule, *found.near)) found.near.reset();
  return found;
}

}  // namespace lamina
