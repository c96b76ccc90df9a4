#include "report/diff/side_finder.hpp"

#include "fleet/project_search.hpp"
#include "read/git/checkout.hpp"
#include "read/git/filters.hpp"
#include "read/paths.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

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

}  // namespace

SideFinder::SideFinder(Inputs inputs) : inputs_(std::move(inputs)) {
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
  } catch (const Failure& failure) {
    how_to_find_project_ = failure.diagnostics.front().hint;  // only the working tree needs one here
  }
  if (const auto top = find_work_tree(*inputs_.file_system, start)) work_tree_ = real_path(*top);
  try {
    // A diff is meant for a pull request, which must not show what the repository keeps encrypted.
    if (work_tree_) inputs_.is_secret_file = find_filtered_files(*work_tree_);
  } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): folders need no git
  }
}

DiffSide SideFinder::working_tree() const {
  DiffSide side{"the working tree", inputs_};
  side.inputs.file_system = with_left_out(inputs_.file_system, find_project(inputs_).folder);
  side.inputs.shows_all_tracked = true;
  return side;
}

DiffSide SideFinder::named(const std::string& name) const {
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

void SideFinder::lend_project(DiffSide& before, DiffSide& after) const {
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

bool SideFinder::lend_inventory(DiffSide& before, DiffSide& after) const {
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

bool SideFinder::lend(DiffSide& side, const std::string& path) const {
  if (side.revision->holds(path) || inputs_.file_system->kind(path) == FileKind::missing) return false;
  side.revision->borrow(path);
  side.borrowed.push_back(path);
  return true;
}

std::string SideFinder::absolute(std::string_view name) const { return join_path(inputs_.directory, name); }

std::string SideFinder::real_path(const std::string& path) const {
  std::error_code ignored;
  return inputs_.file_system->real_path(path, ignored);
}

DiffSide SideFinder::folder(const std::string& name) const {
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

DiffSide SideFinder::revision(const GitTree& tree) const {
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
  side.absence =
      Diagnostic{format("the revision `{}` has no project at {}", name, where), {}, how_to_find_project_};
  if (inputs_.file_system->kind(absolute(name)) == FileKind::folder)
    side.absence->hint = format("for the folder of that name, write `./{}`", name);
  return side;
}

}  // namespace lamina
