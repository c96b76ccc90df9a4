#include "report/diff/sides.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "fleet/project_search.hpp"
#include "read/git/filters.hpp"
#include "read/git/revision.hpp"
#include "read/paths.hpp"
#include "read/replay.hpp"
#include "value/format.hpp"
#include "write/printable.hpp"

namespace lamina {
namespace {

constexpr std::size_t most_paths_in_a_notice = 5;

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
    inputs_.all_by_default = inputs_.may_pick_none = true;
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
    find_project(inputs_);
    return {"the working tree", inputs_};
  }

  [[nodiscard]] DiffSide named(const std::string& name) const {
    const bool is_on_disk = !name.empty() && inputs_.file_system->kind(absolute(name)) != FileKind::missing;
    std::optional<std::string> tree;
    try {
      if (work_tree_) tree = find_git_tree(*work_tree_, name);
    } catch (const Failure&) {
      if (!is_on_disk) throw;  // Folders need no git.
    }
    if (tree) return revision(name, *tree);
    if (is_on_disk) return folder(name);
    if (work_tree_) fail_for_revision(*work_tree_, name);
    fail(format("`{}` is no folder, and cannot be a revision: the project is not in a git repository", name),
         {}, "compare two folders with `lamina diff OLD_FOLDER NEW_FOLDER`");
  }

 private:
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

  [[nodiscard]] DiffSide revision(const std::string& name, const std::string& tree) const {
    std::vector<std::string> named_by_user;
    if (inputs_.inventory) named_by_user.push_back(real_path(absolute(*inputs_.inventory)));
    for (const Input& facts : inputs_.fact_files) named_by_user.push_back(real_path(absolute(facts.name)));
    DiffSide side{name, inputs_, std::make_shared<GitFiles>(work_tree_.value(), tree, named_by_user)};
    side.inputs.file_system = side.revision;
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

void open_side_fleets(DiffSide& before, DiffSide& after, unsigned jobs) {
  const std::array sides{&after, &before};
  const auto files = replaying_pipes({after.inputs.file_system, before.inputs.file_system});
  for_each_index(sides.size(), {jobs}, [&](std::size_t index) {
    if (sides[index]->absence) return;
    sides[index]->inputs.file_system = files[index];
    try {
      sides[index]->fleet = std::make_unique<Fleet>(sides[index]->inputs);
    } catch (const Failure& failure) {
      sides[index]->faults = failure.diagnostics;
    }
  });
  for (std::size_t index = 0; index < sides.size(); ++index) {
    if (sides[index]->revision) sides[index]->revision->check();
    for (Diagnostic& error : sides[index]->faults) {
      error.notes.push_back(format("on the {} side, {}", index == 0 ? "new" : "old", sides[index]->label));
    }
  }
  if (!after.faults.empty()) throw Failure(after.faults);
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
  if (after.absence) fail(*after.absence);
  before = finder.named(options.old_side.value_or("HEAD"));
  before.inputs.side = Inputs::Side::old_of_diff;
  after.inputs.side = Inputs::Side::new_of_diff;
  if (!before.absence && before.inputs.project != after.inputs.project) {
    before.inputs.other_folder = find_project(after.inputs).folder;
    after.inputs.other_folder = find_project(before.inputs).folder;
  }
  open_side_fleets(before, after, options.schedule.jobs);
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

std::string DiffSides::name(const HostPair& host) const {
  return host.after ? after.fleet->name(*host.after) : before.fleet->name(host.before.value());
}

void DiffSides::check() const {
  for (const DiffSide* side : {&before, &after}) {
    if (side->revision) side->revision->check();
  }
}

std::vector<Diagnostic> DiffSides::notices() const {
  constexpr std::array reasons{"ignored by git or never committed", "in a submodule",
                               "outside the repository"};
  std::array<std::set<std::string>, reasons.size()> paths;
  for (const DiffSide* side : {&before, &after}) {
    if (!side->revision || !side->fleet) continue;
    for (const auto& [why, path] : side->revision->disk_reads()) {
      paths[static_cast<std::size_t>(why)].insert(relative_path(path, side->fleet->workspace().folder()));
    }
  }
  std::vector<Diagnostic> notices = after.fleet->workspace().warnings().take();
  if (before.absence) {
    notices.push_back(*before.absence);
    notices.back().title += ", so all of it counts as added";
  }
  for (std::size_t why = 0; why < reasons.size(); ++why) {
    if (paths[why].empty()) continue;
    notices.push_back({format("read from the disk for both sides, being {}: {}", reasons[why],
                              list_hosts({paths[why].begin(), paths[why].end()}, most_paths_in_a_notice))});
  }
  return notices;
}

}  // namespace lamina
