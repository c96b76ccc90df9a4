#include "report/diff/files.hpp"

#include <algorithm>

#include "fleet/project_search.hpp"
#include "read/replay.hpp"
#include "report/diff/groups.hpp"
#include "report/diff/two_results.hpp"

namespace lamina {
namespace {

/// A project file may have any name. Two that have no host in common are better read as they are.
bool are_comparable_projects(Inputs inputs, const std::array<std::string, 2>& names) {
  try {
    inputs.project = names[0];
    const Fleet before(inputs);
    inputs.project = names[1];
    const Fleet after(inputs);
    for (std::size_t index = 0; index < after.size(); ++index) {
      if (before.inventory().find(after.name(index))) return true;
    }
    return !before.has_named_hosts() || !after.has_named_hosts();
  } catch (const Failure&) {
    return false;
  }
}

/// Two files have no history in common, and each item that differs is its own cause.
void blame_items(Change& change) {
  const bool gains =
      std::ranges::any_of(change.edits, [](const Edit& edit) { return edit.form != Edit::Form::removed; });
  for (const Edit& edit : change.edits) {
    const bool is_repeated = !change.causes.empty() && change.causes.back() == edit.site;
    if (!edit.site.file.empty() && !is_repeated && !(gains && edit.site.on_old_side))
      change.causes.push_back(edit.site);
  }
}

}  // namespace

bool sides_are_files(const Inputs& inputs, const DiffOptions& options) {
  if (!options.old_side || !options.new_side || inputs.picks_hosts() || inputs.inventory) return false;
  const std::array names{*options.old_side, *options.new_side};
  const auto path = [&](const std::string& name) { return join_path(directory_of(inputs), name); };
  const auto is_pipe = [&](const std::string& name) { return name == "-" || is_read_once(path(name)); };
  const auto is_file = [&](const std::string& name) {
    const FileKind kind = files_of(inputs)->kind(path(name));
    const bool is_mistyped =
        kind == FileKind::missing && (name.ends_with(".json") || !with_other_yaml_ending(name).empty());
    return name == "-" || kind == FileKind::file || is_mistyped;
  };
  if (!std::ranges::all_of(names, is_file)) return false;
  if (std::ranges::any_of(names, is_pipe)) return true;
  const auto is_named_as_project = [&](const std::string& name) { return has_project_name(inputs, name); };
  return !std::ranges::all_of(names, is_named_as_project) && !are_comparable_projects(inputs, names);
}

DiffReport diff_files(const Inputs& inputs, const DiffOptions& options) {
  DiffReport report{options.old_side.value_or("-"), options.new_side.value_or("-")};
  if (report.old_side == "-" && report.new_side == "-") fail("standard input (`-`) can be read only once");
  std::array sides{inputs, inputs};
  // The libraries always name a project.
  for (Inputs& side : sides) side.project.reset();
  sides[0].files = {{report.old_side}};
  sides[1].files = {{report.new_side}};
  const TwoResults results(std::move(sides), options.show_secrets);
  report.dialect = results.sides[1].fleet->model().dialect();
  report.hosts = {""};
  report.errors = results.errors;
  report.warnings = results.warnings;
  if (!report.errors.empty()) return report;

  Arena arena;
  ChangeGroups groups;
  results.visit_differences(
      arena, [&](const KeyPath& /*path*/, std::string key, const Veiled& from, const Veiled& to) {
        groups.add({0, std::move(key), from, to});
      });
  groups.finish(report);
  std::ranges::for_each(report.changes, blame_items);
  return report;
}

}  // namespace lamina
