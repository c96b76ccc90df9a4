#include "report/diff/unloaded.hpp"

#include <algorithm>
#include <set>

#include "fleet/open_levels.hpp"
#include "os/thread.hpp"
#include "read/git/checkout.hpp"
#include "report/diff/result_comparer.hpp"
#include "value/format.hpp"
#include "write/printable.hpp"

namespace lamina {
namespace {

/// A file that fits only because it stands beside layers, as an inventory may, is none.
std::set<std::string> own_names(const Fleet& fleet) {
  std::set<std::string> names;
  try {
    if (fleet.size() > 0) {
      for (FileName& file : fleet.own_files(0)) names.insert(std::move(file.name));
    }
  } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): the host fails, and says why
  }
  return names;
}

/// In byte order.
std::vector<std::string> names_of_layers(const Fleet& fleet) {
  const std::vector<std::string> patterns = fleet.model().patterns();
  const std::set<std::string> own = own_names(fleet);
  std::vector<std::string> names;
  for (const std::string& pattern : std::set(patterns.begin(), patterns.end())) {
    try {
      const auto sorted = static_cast<std::ptrdiff_t>(names.size());
      for (std::string& name : fleet.workspace().glob_names(pattern, {}, {})) {
        if (!own.contains(name)) names.push_back(std::move(name));
      }
      std::inplace_merge(names.begin(), names.begin() + sorted, names.end());
    } catch (const Failure& failure) {
      fleet.workspace().warnings().add(
          {format("cannot look for changes in {}: {}", pattern, failure.what())});
    }
  }
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

/// A file that cannot be read differs from all others.
bool have_same_bytes(const Workspace& before, const Workspace& after, const std::string& name) {
  try {
    const auto now = after.read(after.locate(name), {});
    const auto then = before.read(before.locate(name), {});
    return now != nullptr && then != nullptr && now->text == then->text;
  } catch (const Failure& failure) {
    if (failure.diagnostics.front().error_number != left_out_error) return false;
    after.warnings().add({"files that the checkout left out, and that no host loads, were not compared"});
    return true;
  }
}

}  // namespace

ChangedLayers::ChangedLayers(const DiffSides& sides, unsigned jobs) : sides_(sides) {
  if (!sides.before.fleet) return;
  std::vector<std::string> old_names;
  std::vector<bool> is_shared;
  os::Thread listing([&] {
    old_names = names_of_layers(*sides.before.fleet);
    for (const std::string& name : old_names)
      is_shared.push_back(sides.shares(join_path(sides.after.fleet->workspace().folder(), name)));
  });
  const std::vector<std::string> new_names = names_of_layers(*sides.after.fleet);
  listing.join();
  const bool may_postpone = !sides.watch && !sides.after.fleet->model().has_side_effects();
  Candidates candidates;
  for (std::size_t x = 0, y = 0; x < old_names.size() || y < new_names.size();) {
    const int order = x == old_names.size()   ? 1
                      : y == new_names.size() ? -1
                                              : old_names[x].compare(new_names[y]);
    if (order != 0 || !is_shared[x])
      (order == 0 && may_postpone ? postponed_ : candidates)
          .push_back({order <= 0 ? old_names[x] : new_names[y], {order <= 0, order >= 0}});
    x += order <= 0 ? 1 : 0;
    y += order >= 0 ? 1 : 0;
  }
  is_postponed_loaded_ = std::vector<std::atomic<bool>>(postponed_.size());
  add_changed(std::move(candidates), jobs);
  add_includers();
  add_unseen(jobs);
}

void ChangedLayers::add_unseen(unsigned jobs) {
  std::map<std::string, std::array<bool, 2>> sides_by_name;
  for (const bool is_new : {false, true}) {
    for (UnseenLayer& layer : (is_new ? sides_.after : sides_.before).fleet->model().unseen_layers()) {
      const std::string name = fold_path(layer.name);
      sides_by_name[name].at(is_new ? 1 : 0) = true;
      unseen_[name] = std::move(layer);
    }
  }
  std::erase_if(sides_by_name, [&](const auto& file) { return files_.contains(file.first); });
  add_changed({sides_by_name.begin(), sides_by_name.end()}, jobs);
}

bool ChangedLayers::may_reach_picked_host(const std::string& name) const {
  const auto layer = unseen_.find(name);
  if (layer == unseen_.end() || !layer->second.may_reach) return false;
  const Fleet& fleet = *sides_.after.fleet;
  for (std::size_t index = 0; index < fleet.size(); ++index) {
    try {
      if (layer->second.may_reach(fleet.host(index))) return true;
    } catch (const Failure&) {
      continue;  // The host fails, and says why.
    }
  }
  return false;
}

void ChangedLayers::add_includers() {
  const Fleet& fleet = *sides_.after.fleet;
  std::set<std::string> names;
  for (const LevelPath& level : fleet.model().levels().value_or(std::vector<LevelPath>{})) {
    // These are loaded, or never are.
    if (level.conditions.empty() && (level.parts.empty() ? !level.is_elsewhere : level.is_for_one_host()))
      continue;
    try {
      for (std::string& name : fleet.workspace().glob_names(level.glob(), {}, {}))
        names.insert(std::move(name));
    } catch (const Failure&) {
      continue;  // The search for changed files has said why.
    }
  }
  for (const std::string& name : names) {
    if (files_.contains(fold_path(name)) || !has_changed_include(name)) continue;
    add(name, {true, true});
    includers_.insert(fold_path(name));
  }
}

bool ChangedLayers::has_changed_include(const std::string& name) const {
  const auto read = [&](const Fleet& fleet) -> DocumentPtr {
    try {
      const FileName file = fleet.workspace().locate(name);
      const auto source = fleet.workspace().read(file, {});
      // Only a tag can name another file.
      if (source == nullptr || source->text.find('!') == std::string::npos) return nullptr;
      return fleet.model().read_unloaded(file);
    } catch (const Failure&) {
      return nullptr;
    }
  };
  const DocumentPtr now = read(*sides_.after.fleet);
  if (now != nullptr && now->includes.empty()) return false;
  const DocumentPtr then = read(*sides_.before.fleet);
  if (now == nullptr || then == nullptr) return now != then;
  if (sides_.watch) {
    for (const Document* file : with_includes({now})) sides_.watch->has_changed(file->source->path);
  }
  return !differing_keys(then->root, now->root).empty();
}

bool ChangedLayers::finds_more(unsigned jobs) {
  Candidates all = std::exchange(postponed_, {});
  Candidates unloaded;
  for (std::size_t at = 0; at < all.size(); ++at) {
    if (!is_postponed_loaded_[at]) unloaded.push_back(all[at]);
  }
  if (changed_among(std::move(unloaded), jobs).empty()) return false;
  // Hosts may have loaded it in part, or only on the old side.
  add_changed(std::move(all), jobs);
  return true;
}

ChangedLayers::Candidates ChangedLayers::changed_among(Candidates candidates, unsigned jobs) const {
  std::vector<char> is_same(candidates.size());
  // Where a pattern has changed, a file may fit on one side only, and be the same on both.
  for_each_index(candidates.size(), {jobs}, [&](std::size_t at) {
    is_same[at] = have_same_bytes(sides_.before.fleet->workspace(), sides_.after.fleet->workspace(),
                                  candidates[at].first)
                      ? 1
                      : 0;
  });
  Candidates changed;
  for (std::size_t at = 0; at < candidates.size(); ++at) {
    if (is_same[at] == 0) changed.push_back(std::move(candidates[at]));
  }
  return changed;
}

void ChangedLayers::add_changed(Candidates candidates, unsigned jobs) {
  for (const auto& [name, is_on_side] : changed_among(std::move(candidates), jobs)) {
    add(name, is_on_side);
    includers_.erase(fold_path(name));
  }
}

void ChangedLayers::add(const std::string& name, const std::array<bool, 2>& is_on_side) {
  const std::array workspaces{&sides_.before.fleet->workspace(), &sides_.after.fleet->workspace()};
  Versions& versions = files_[fold_path(name)];
  for (std::size_t side = 0; side < versions.size(); ++side) {
    Version& version = versions.at(side);
    version.file = workspaces.at(side)->locate(name);
    std::error_code error;
    version.real_path = workspaces.at(side)->files().real_path(version.file.path, error);
    if (error && is_on_side.at(side)) version.real_path = version.file.path;
    uses_.at(side).try_emplace(version.real_path);
  }
  if (sides_.watch) sides_.watch->has_changed(versions[1].file.path);
}

void ChangedLayers::note_loaded(const DiffSide& side, const Host& host, const Selection& selection) {
  if (files_.empty() && postponed_.empty()) return;
  const std::size_t index = &side == &sides_.before ? 0 : 1;
  if (index == 1 && !selection.errors.empty()) {
    const std::lock_guard lock(mutex_);
    for (const Diagnostic& fault : selection.errors) hosts_faults_.insert(identity(fault));
  }
  const Workspace& workspace = side.fleet->workspace();
  const auto asks_unknown = [&](const Source& file) {
    return host.lacks_facts &&
           std::ranges::any_of(selection.questions, [&](const Selection::Question& question) {
             return question.form == Selection::Question::Form::table && !question.answered &&
                    question.origin.source == &file;
           });
  };
  for_each_file(host, selection, [&](const Source& file) {
    const std::string real_path = workspace.real_path_of(file);
    if (index == 1 && !postponed_.empty() && !asks_unknown(file) &&
        real_path == join_path(workspace.folder(), file.name)) {
      const auto same = std::ranges::lower_bound(postponed_, file.name, {}, &Candidates::value_type::first);
      if (same != postponed_.end() && same->first == file.name)
        is_postponed_loaded_[same - postponed_.begin()] = true;
    }
    const auto found = uses_.at(index).find(real_path);
    if (file.path.empty() || found == uses_.at(index).end()) return;
    Use& use = found->second;
    (asks_unknown(file) ? use.is_read_in_part : use.is_loaded) = true;
  });
}

bool ChangedLayers::is_loaded(const Version& version, std::size_t side) const {
  return uses_.at(side).at(version.real_path).is_loaded;
}

void ChangedLayers::keep_to_picked_hosts() {
  if (!sides_.after.inputs.host && sides_.after.inputs.where.empty()) return;
  const Fleet& fleet = *sides_.after.fleet;
  std::optional<OpenLevels> open;
  std::erase_if(files_, [&](const auto& file) {
    for (std::size_t side = 0; side < uses_.size(); ++side) {
      const std::string& path = file.second.at(side).real_path;
      const Use& use = uses_.at(side).at(path);
      if (!path.empty() && (use.is_loaded || use.is_read_in_part)) return false;
    }
    if (!open) open.emplace(fleet);
    return !open->waits_for_fact(file.first) && !may_reach_picked_host(file.first) &&
           !fleet.model().has_open_rules();
  });
}

std::vector<Diagnostic> ChangedLayers::report_unloaded(DiffReport& report) const {
  using Form = UnloadedChange::Form;
  std::vector<Diagnostic> faults;
  std::optional<OpenLevels> open;
  for (const auto& [name, versions] : files_) {
    const auto& [before, after] = versions;
    const Form form = after.real_path.empty()    ? Form::removed
                      : before.real_path.empty() ? Form::added
                                                 : Form::changed;
    if (form == Form::removed ? is_loaded(before, 0) : is_loaded(after, 1)) continue;
    const Fleet& fleet = *sides_.after.fleet;
    if (!open) open.emplace(fleet);
    UnloadedChange& change = report.unloaded.emplace_back(UnloadedChange{name, form});
    change.may_matter = fleet.lacks_facts() || unseen_.contains(name) || open->may_load(name);
    change.is_for_other_runs = unseen_.contains(name) && !guesses_hosts(fleet);
    DocumentPtr now;
    try {
      if (form != Form::removed && (now = fleet.model().read_unloaded(after.file)) == nullptr) continue;
    } catch (const Failure& failure) {
      // A host that fails at an include does not tell which layer led there.
      if (includers_.contains(name) && hosts_faults_.contains(identity(failure.diagnostics.front()))) {
        report.unloaded.pop_back();
        continue;
      }
      change.is_broken = true;
      faults.insert(faults.end(), failure.diagnostics.begin(), failure.diagnostics.end());
      continue;
    }
    try {
      const DocumentPtr then =
          form != Form::added ? sides_.before.fleet->model().read_unloaded(before.file) : nullptr;
      if (form != Form::added && then == nullptr) continue;
      const std::set<std::string> keys =
          differing_keys(then ? then->root : nullptr, now ? now->root : nullptr);
      change.keys.assign(keys.begin(), keys.end());
      if (keys.empty()) change.may_matter = false;
    } catch (const Failure&) {
      continue;  // It has been repaired.
    }
  }
  return faults;
}

std::vector<Diagnostic> ChangedLayers::tell_side_effects(const std::vector<Change>& changes) const {
  const ProjectModel& model = sides_.after.fleet->model();
  if (!model.has_side_effects()) return {};
  std::set<std::string> shown;
  for (const Change& change : changes) {
    if (const KeyPath key = parse_key_path(change.key); !key.empty()) shown.insert(key.front().key);
  }
  std::map<std::string_view, std::set<std::string>> keys_by_reason;
  const auto note = [&](const Node* then, const Node* now) {
    for (const std::string& key : differing_keys(then, now)) {
      if (shown.contains(key)) continue;
      const auto value_in = [&](const Node* root) { return root != nullptr ? root->find(key) : nullptr; };
      for (const SideEffect& effect : model.side_effects(key, value_in(then), value_in(now))) {
        if (!shown.contains(effect.key)) keys_by_reason[effect.why].insert(effect.key);
      }
    }
  };
  for (const auto& [name, versions] : files_) {
    try {
      const DocumentPtr then = sides_.before.fleet->model().read_unloaded(versions[0].file);
      const DocumentPtr now = sides_.after.fleet->model().read_unloaded(versions[1].file);
      note(then ? then->root : nullptr, now ? now->root : nullptr);
    } catch (const Failure&) {
      continue;  // It is reported as broken, or has been repaired.
    }
  }
  std::vector<Diagnostic> notices;
  notices.reserve(keys_by_reason.size());
  for (const auto& [why, keys] : keys_by_reason)
    notices.push_back({format("{}: {}", why, list_hosts({keys.begin(), keys.end()}, 3))});
  return notices;
}

}  // namespace lamina
