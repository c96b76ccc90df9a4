#include "report/diff/sides.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "fleet/project_search.hpp"
#include "read/paths.hpp"
#include "read/replay.hpp"
#include "report/diff/side_finder.hpp"
#include "value/format.hpp"
#include "write/printable.hpp"

namespace lamina {
namespace {

constexpr std::size_t most_paths_in_a_notice = 3;
constexpr std::size_t small_file = 512;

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
  // Hosts that differ are read twice, and opening a small file costs more than parsing it.
  const auto files =
      replaying({after.inputs.file_system, before.inputs.file_system}, before.revision ? 0 : small_file);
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
