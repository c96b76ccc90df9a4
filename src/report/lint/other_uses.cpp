#include "report/lint/other_uses.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <unordered_map>

#include "fleet/project_search.hpp"
#include "read/overlay.hpp"
#include "read/paths.hpp"
#include "report/lint/naming_files.hpp"
#include "report/lint/other_projects.hpp"
#include "report/lint/survey.hpp"
#include "report/lint/verdicts.hpp"
#include "value/format.hpp"

namespace lamina::audit {
namespace {

bool advises_deletion(const Diagnostic& finding) {
  constexpr std::array rules{rule::no_effect,     rule::never_wins,    rule::no_target,   rule::unused_file,
                             rule::unused_branch, rule::repeated_item, rule::shared_value};
  return std::ranges::find(rules, finding.rule) != rules.end();
}

std::string rule_and_place(std::string_view rule, const Place& place) {
  return format("{} {}:{}:{}", rule, place.file(), place.origin.line, place.origin.column);
}

/// The real path of a place's file. Thousands of findings may share one.
class RealPaths {
 public:
  explicit RealPaths(const Workspace& workspace) : workspace_(workspace) {}

  const std::string& of(const Place& place) {
    std::string& path = by_name_[std::string(place.file())];
    if (path.empty())
      path = real_path_so_far(workspace_.files(), workspace_.locate_unmapped(place.file()).path);
    return path;
  }

 private:
  const Workspace& workspace_;
  std::unordered_map<std::string, std::string> by_name_;
};

/// Drops each finding for which `why` gives a reason, and tells each reason once.
void withdraw(const Workspace& workspace, LintReport& report,
              const std::function<std::string(const Diagnostic&)>& why) {
  std::set<std::string> reasons;
  std::set<std::string> withdrawn;
  std::erase_if(report.findings, [&](const Diagnostic& finding) {
    std::string reason = advises_deletion(finding) ? why(finding) : "";
    if (reason.empty()) return false;
    reasons.insert(std::move(reason));
    withdrawn.insert(rule_and_place(finding.rule, finding.places.front()));
    return true;
  });
  if (withdrawn.empty()) return;
  std::erase_if(report.dead_lines, [&](const DeadLine& line) {
    return withdrawn.contains(rule_and_place(line.rule, line.reported_at));
  });
  for (const std::string& reason : reasons)
    workspace.warnings().add({.title = "lint passes over " + reason, .severity = Severity::notice});
}

void heed_usual_run(const Fleet& fleet, const Inputs& usual_inputs, const Schedule& schedule,
                    LintReport& report) {
  std::optional<Fleet> usual;
  try {
    usual.emplace(usual_inputs);
  } catch (const Failure&) {
    return;  // The project has no use without the options.
  }
  const Survey surveyed = survey(*usual, *usual, schedule);
  const Ledger& ledger = surveyed.shares.front().ledger;
  std::set<std::string> confirmed;
  if (surveyed.failures.empty()) {
    const Verdicts verdicts = judge(ledger, usual->has_named_hosts());
    for (const Diagnostic& finding : verdicts.findings)
      confirmed.insert(rule_and_place(finding.rule, finding.places.front()));
  }
  withdraw(fleet.workspace(), report, [&](const Diagnostic& finding) {
    const Place& place = finding.places.front();
    const bool holds = confirmed.contains(rule_and_place(finding.rule, place)) ||
                       !ledger.has_record(fleet.workspace().locate_unmapped(place.file()));
    return holds ? "" : "what the project needs with its own inventory and settings";
  });
}

void heed_other_projects(const Fleet& fleet, const OtherProjects& others, LintReport& report) {
  const Workspace& workspace = fleet.workspace();
  if (others.empty()) return;
  RealPaths real_paths(workspace);
  withdraw(workspace, report, [&](const Diagnostic& finding) {
    const std::string user = others.user_of(real_paths.of(finding.places.front()));
    return user.empty()
               ? user
               : format("files that the project {} may load too", relative_path(user, workspace.folder()));
  });
}

void name_other_stacks(const Workspace& workspace, const std::string& root, const OtherProjects& others,
                       std::vector<std::string> repository, const Ledger& ledger, LintReport& report) {
  RealPaths real_paths(workspace);
  std::set<std::string> paths;
  for (const Diagnostic& finding : report.findings) {
    if (advises_deletion(finding)) paths.insert(real_paths.of(finding.places.front()));
  }
  // A name in this repository means no file outside it.
  std::erase_if(paths, [&](const std::string& path) { return !is_within(path, root); });
  std::erase_if(repository, [&](const std::string& path) { return ledger.records().contains(path); });
  std::map<std::string, std::string> users = find_naming_files(workspace.files(), paths, repository);
  for (const std::string& path : paths) {
    if (std::string user = others.user_of(path); !user.empty()) users[path] = std::move(user);
  }
  if (users.empty()) return;
  for (Diagnostic& finding : report.findings) {
    const auto user = users.find(real_paths.of(finding.places.front()));
    if (user == users.end() || !advises_deletion(finding)) continue;
    finding.title += format("; but {} uses this file too, and may need the line",
                            relative_path(user->second, workspace.folder()));
  }
  for (DeadLine& line : report.dead_lines)
    line.has_other_use = users.contains(real_paths.of(line.reported_at));
}

}  // namespace

std::optional<Inputs> as_project_says(const Fleet& fleet, const Inputs& inputs) {
  if (!fleet.is_project()) return std::nullopt;
  Inputs usual = inputs;
  usual.all = false;
  usual.all_by_default = true;
  // A program's own file may name its inventory, as ansible.cfg does.
  bool differs = std::erase_if(usual.options, [&](const GivenOption& option) {
                   return option.key == "inventory" || fleet.project_setting(option.key) != nullptr;
                 }) > 0;
  const std::optional<FileName>& own = fleet.own_inventory();
  if (inputs.inventory && own && fleet.workspace().exists(*own)) {
    usual.inventory.reset();
    differs = true;
  }
  if (inputs.lists) {
    usual.lists.reset();
    differs = true;
  }
  return differs ? std::optional(std::move(usual)) : std::nullopt;
}

void heed_other_uses(const Fleet& fleet, const Inputs& inputs, const Ledger& ledger, const Schedule& schedule,
                     LintReport& report) {
  if (std::ranges::none_of(report.findings, advises_deletion)) return;
  if (const std::optional<Inputs> usual = as_project_says(fleet, inputs))
    heed_usual_run(fleet, *usual, schedule, report);
  // A named job is a whole stack, whoever else names it.
  if (!fleet.is_project() && fleet.has_named_hosts()) return;

  std::vector<std::string> repository = files_of_repository(fleet, inputs);
  const OtherProjects others(fleet, inputs, repository, schedule);
  const bool is_stack =
      fleet.project_document() == nullptr && fleet.front_end().takes_files && !fleet.has_named_hosts();
  if (is_stack) {
    name_other_stacks(fleet.workspace(), find_boundary(inputs, fleet.workspace().folder()).front(), others,
                      std::move(repository), ledger, report);
  } else {
    heed_other_projects(fleet, others, report);
  }
}

}  // namespace lamina::audit
