#include "report/diff/sides.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "fleet/project_search.hpp"
#include "read/git/checkout.hpp"
#include "read/git/filters.hpp"
#include "read/git/revision.hpp"
#include "read/paths.hpp"
#include "read/replay.hpp"
#include "value/format.hpp"
#include "write/printable.hpp"

namespace lamina {
namespace {

constexpr std::size_t most_paths_in_a_notice = 3;

/// By its name, or else by opening it, since a project file may have any name.
bool is_project_file(const Inputs& side) {
  if (has_project_name(side, side.project.value())) return true;
  Inputs bare;
  bare.file_system = side.file_system;
  bare.directory = side.directory;
  bare.project = side.project;
  bare.allowed = side.allowed;
  bare.front_ends = side.front_ends;
  return can_open(bare);
}

/// Turns the name of a side into its inputs.
class SideFinder {
 public:
  explicit SideFinder(Inputs inputs) : inputs_(std::move(inputs)) {
    inputs_.directory = directory_of(inputs_);
    inputs_.file_system = files_of(inputs_);
    inputs_.all_by_default = inputs_.may_pick_none = inputs_.infers_hosts = true;
    std::string start = absolute(inputs_.project.value_or("."));
    try {
      const ProjectLocation project = find_project(inputs_);
      project_file_ = project.path();
      start = project.folder;
      // Left to search, a revision that lacks this project could find another above it.
      if (!inputs_.project) inputs_.project = start;
    } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): only the working tree needs a project here
    }
    if (const auto top = find_work_tree(*inputs_.file_system, start)) work_tree_ = real_path(*top);
    try {
      // A diff is meant for a pull request, which must not show what the repository keeps encrypted.
      if (work_tree_) inputs_.is_secret_file = find_filtered_files(*work_tree_);
    } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): folders need no git
    }
  }

  [[nodiscard]] DiffSide working_tree() const {
    DiffSide side{"the working tree", inputs_};
    side.inputs.file_system = with_left_out(inputs_.file_system, find_project(inputs_).folder);
    side.inputs.shows_all_tracked = true;
    return side;
  }

  [[nodiscard]] DiffSide named(const std::string& name) const {
    const bool is_on_disk = !name.empty() && inputs_.file_system->kind(absolute(name)) != FileKind::missing;
    std::optional<GitTree> tree;
    try {
      if (work_tree_) tree = find_git_tree(*work_tree_, name);
    } catch (const Failure&) {
      if (!is_on_disk) throw;  // Folders need no git.
    }
    if (tree) return revision(*tree);
    if (is_on_disk) return folder(name);
    if (work_tree_) fail_for_revision(*work_tree_, name);
    fail(format("`{}` is no folder, and cannot be a revision: the project is not in a git repository", name),
         {}, "compare two folders with `lamina diff OLD_FOLDER NEW_FOLDER`");
  }

  /// So that a project file can be tried on the history from before it. A new side that drops one gets none.
  void lend_project(DiffSide& before, DiffSide& after) const {
    if (!project_file_ || !before.revision || before.revision->holds(*project_file_)) return;
    const bool has_come = after.revision && after.revision->holds(*project_file_);
    // A revision with a project of its own gets nothing but lamina's own file, which no program reads.
    if (!before.absence && (has_come || base_name(*project_file_) != project_file_name)) return;
    if (!before.absence && after.absence) return;
    std::vector<std::string> paths{*project_file_};
    try {
      Inputs bare = inputs_;
      bare.host.reset();
      bare.where.clear();
      bare.fact_files.clear();
      bare.all = bare.all_by_default = false;
      const Fleet fleet(bare);
      if (fleet.size() > 0) {
        for (FileName& file : fleet.own_files(0)) paths.push_back(std::move(file.path));
      }
      if (fleet.own_inventory()) paths.push_back(fleet.own_inventory()->path);
    } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): the new side fails too, and says why
    }
    for (DiffSide* side : {&before, &after}) {
      // If not even its folder is there, the whole project is new.
      if (!side->revision || !side->revision->holds(std::string(folder_of(*project_file_)))) continue;
      for (const std::string& path : paths) lend(*side, path);
      side->has_borrowed_project = side->absence.has_value();
      side->absence.reset();
    }
  }

  /// The facts that a newcomer has just saved are better than none. Whether any side got them.
  bool lend_inventory(DiffSide& before, DiffSide& after) const {
    bool has_lent = false;
    for (DiffSide* side : {&before, &after}) {
      if (!side->revision || !side->fleet || !side->fleet->lacks_facts() || !side->fleet->own_inventory())
        continue;
      // Else the change is that they go.
      if (side == &after && before.fleet && !before.fleet->lacks_facts()) continue;
      has_lent = lend(*side, side->fleet->own_inventory()->path) || has_lent;
    }
    return has_lent;
  }

 private:
  bool lend(DiffSide& side, const std::string& path) const {
    if (side.revision->holds(path) || inputs_.file_system->kind(path) == FileKind::missing) return false;
    side.revision->borrow(path);
    side.borrowed.push_back(path);
    return true;
  }

  [[nodiscard]] std::string absolute(std::string_view name) const {
    return join_path(inputs_.directory, name);
  }

  [[nodiscard]] std::string real_path(const std::string& path) const {
    std::error_code ignored;
    return inputs_.file_system->real_path(path, ignored);
  }

  [[nodiscard]] DiffSide folder(const std::string& name) const {
    DiffSide side{name, inputs_};
    side.inputs.project = name;
    if (inputs_.file_system->kind(absolute(name)) == FileKind::file && !is_project_file(side.inputs)) {
      fail(format("`{}` is a file, which diff compares only with another file", name), {},
           "give two files, or git revisions or project folders; the default is HEAD and the working tree");
    }
    if (project_file_ && inputs_.file_system->kind(absolute(*inputs_.project)) == FileKind::file) {
      const std::string file = join_path(name, base_name(*project_file_));
      if (inputs_.file_system->kind(absolute(file)) == FileKind::file) side.inputs.project = file;
    }
    find_project(side.inputs);
    return side;
  }

  [[nodiscard]] DiffSide revision(const GitTree& tree) const {
    const std::string& name = tree.revision;
    DiffSide side{name, inputs_, std::make_shared<GitFiles>(work_tree_.value(), tree)};
    if (inputs_.inventory) side.revision->borrow(real_path(absolute(*inputs_.inventory)));
    for (const Input& facts : inputs_.fact_files) side.revision->borrow(real_path(absolute(facts.name)));
    side.inputs.file_system = side.revision;
    side.inputs.shows_all_tracked = true;
    try {
      if (side.revision->holds(find_project(side.inputs).path())) return side;
    } catch (const Failure&) {
      side.revision->check();
    }
    const std::string where =
        project_file_ ? relative_path(*project_file_, *work_tree_) : inputs_.project.value_or(".");
    side.absence = Diagnostic{format("the revision `{}` has no project at {}", name, where)};
    if (inputs_.file_system->kind(absolute(name)) == FileKind::folder)
      side.absence->hint = format("for the folder of that name, write `./{}`", name);
    return side;
  }

  Inputs inputs_;
  std::optional<std::string> project_file_;  ///< in the working tree
  std::optional<std::string> work_tree_;
};

bool has_no_layers(const Fleet& fleet) {
  const auto has_file = [&](const std::string& glob) {
    return !fleet.workspace().glob_names(glob, {}, {}).empty();
  };
  return fleet.model().levels() && std::ranges::none_of(fleet.model().patterns(), has_file);
}

std::vector<HostPair> pair_hosts(const Fleet* before, const Fleet& after) {
  // The nameless host of a project without an inventory can only be compared with another.
  const auto count = [](const Fleet& own, const Fleet& other) {
    return own.has_named_hosts() || !other.has_named_hosts() ? own.size() : 0;
  };
  const std::size_t old_count = before != nullptr ? count(*before, after) : 0;
  const std::size_t new_count = before != nullptr ? count(after, *before) : after.size();
  std::vector<HostPair> pairs;
  for (std::size_t x = 0, y = 0; x < old_count || y < new_count;) {
    const int order = x == old_count ? 1 : y == new_count ? -1 : before->name(x).compare(after.name(y));
    HostPair& pair = pairs.emplace_back();
    if (order <= 0) pair.before = x++;
    if (order >= 0) pair.after = y++;
  }
  return pairs;
}

}  // namespace

DiffSides::DiffSides(const Inputs& inputs, const DiffOptions& options) {
  if (!inputs.files.empty()) fail("diff compares projects, but files were named");
  const SideFinder finder(inputs);
  after = options.new_side ? finder.named(*options.new_side) : finder.working_tree();
  before = finder.named(options.old_side.value_or("HEAD"));
  finder.lend_project(before, after);
  if (after.absence) fail(*after.absence);
  before.inputs.side = Inputs::Side::old_of_diff;
  after.inputs.side = Inputs::Side::new_of_diff;
  if (!before.absence && before.inputs.project != after.inputs.project) {
    before.inputs.other_folder = find_project(after.inputs).folder;
    after.inputs.other_folder = find_project(before.inputs).folder;
  }
  const auto files = replaying_pipes({after.inputs.file_system, before.inputs.file_system});
  after.inputs.file_system = files[0];
  before.inputs.file_system = files[1];
  open_fleets(options.schedule.jobs);
  if (finder.lend_inventory(before, after)) open_fleets(options.schedule.jobs);
  if (before.fleet) {
    // What a new file of a host's own changes is worth seeing.
    before.fleet->also_infer(*after.fleet, before.inputs);
    after.fleet->also_infer(*before.fleet, after.inputs);
  }
  if (before.fleet && !inputs.where.empty()) {
    // A host whose facts stop or start matching is neither removed nor added.
    before.fleet->also_pick(*after.fleet);
    after.fleet->also_pick(*before.fleet);
  }
  hosts = pair_hosts(before.fleet.get(), *after.fleet);
  if (hosts.empty()) {
    check();
    after.inputs.may_pick_none = false;
    after.fleet =
        std::make_unique<Fleet>(after.inputs);  // Fails, with a suggestion, if any host was asked for.
  }
}

void DiffSides::open_fleets(unsigned jobs) {
  const std::array sides{&after, &before};
  std::array inputs{after.inputs, before.inputs};
  if (before.revision && !before.absence && before.inputs.project == after.inputs.project) {
    inputs[0].file_system = watch =
        std::make_shared<ChangeWatch>(after.inputs.file_system, before.inputs.file_system,
                                      [this](const std::string& path) { return shares(path); });
  }
  for_each_index(sides.size(), {jobs}, [&](std::size_t index) {
    DiffSide& side = *sides.at(index);
    side.fleet.reset();
    try {
      if (!side.absence) side.fleet = std::make_unique<Fleet>(inputs.at(index));
    } catch (const Failure& failure) {
      side.faults = failure.diagnostics;
    }
  });
  check();
  for (DiffSide* side : sides) {
    for (Diagnostic& error : side->faults)
      error.notes.push_back(format("on the {} side, {}", side == &after ? "new" : "old", side->label));
  }
  if (!after.faults.empty()) throw Failure(after.faults);
  if (before.has_borrowed_project && (!before.fleet || has_no_layers(*before.fleet))) {
    before.absence = Diagnostic{format("the revision `{}` has no project here", before.label)};
    before.fleet.reset();
    before.faults.clear();
  }
  if (watch) watch->check_accounts();
}

bool DiffSides::shares(const std::string& path) const {
  return watch && before.revision->shares(path, after.revision.get());
}

std::string DiffSides::name(const HostPair& host) const {
  return host.after ? after.fleet->name(*host.after) : before.fleet->name(host.before.value());
}

void DiffSides::check() const {
  for (const DiffSide* side : {&before, &after}) {
    if (side->revision) side->revision->check();
  }
}

std::vector<Diagnostic> DiffSides::notices() const {
  constexpr std::array reasons{"ignored by git or uncommitted, so read from the disk for both sides",
                               "outside the repository, so read from the disk for both sides",
                               "not in the history, so taken from the working tree"};
  std::array<std::set<std::string>, reasons.size()> paths;
  for (const DiffSide* side : {&before, &after}) {
    if (!side->revision || !side->fleet) continue;
    for (const auto& [why, path] : side->revision->disk_reads()) {
      const bool is_borrowed = std::ranges::find(side->borrowed, path) != side->borrowed.end();
      paths.at(is_borrowed ? reasons.size() - 1 : static_cast<std::size_t>(why))
          .insert(relative_path(path, side->fleet->workspace().folder()));
    }
  }
  std::vector<Diagnostic> notices = after.fleet->workspace().warnings().take();
  if (before.absence) {
    notices.push_back(*before.absence);
    notices.back().title += ", so all of it counts as added";
  }
  if (!before.faults.empty()) notices.push_back({"the old side is broken, so no values were compared"});
  for (std::size_t why = 0; why < reasons.size(); ++why) {
    if (paths.at(why).empty()) continue;
    notices.push_back(
        {format("{}: {}", reasons.at(why),
                list_hosts({paths.at(why).begin(), paths.at(why).end()}, most_paths_in_a_notice))});
  }
  return notices;
}

}  // namespace lamina
