#include "report/lint/unloaded_files.hpp"

#include <map>
#include <set>

#include "fleet/open_levels.hpp"
#include "read/git/checkout.hpp"
#include "read/overlay.hpp"
#include "read/paths.hpp"
#include "report/lint/rules.hpp"
#include "value/format.hpp"

namespace lamina::audit {
namespace {

/// The real paths of all that these files include.
std::set<std::string> included_by(const Fleet& fleet, const std::vector<FileName>& files) {
  std::set<std::string> paths;
  for (const FileName& file : files) {
    try {
      const DocumentPtr document = fleet.model().read_unloaded(file);
      if (document == nullptr) continue;
      for (const Document* included : with_includes({document})) {
        if (included != document.get())
          paths.insert(real_path_so_far(fleet.workspace().files(), included->source->path));
      }
    } catch (const Failure&) {
      continue;  // It is broken already.
    }
  }
  return paths;
}

}  // namespace

void warn_of_other_endings(const Fleet& fleet, const Ledger& ledger) {
  const Workspace& workspace = fleet.workspace();
  for (const std::string& pattern : fleet.model().patterns()) {
    const std::string twin = with_other_yaml_ending(pattern);
    if (twin.empty() || !is_glob(pattern)) continue;
    try {
      for (const FileName& file : workspace.glob(twin, {})) {
        if (ledger.has_record(file) || fleet.model().is_vendored(file.path)) continue;
        workspace.warnings().add(
            {format("no host loads {}: its ending differs from that of {}", file.name, pattern)});
      }
    } catch (const Failure&) {
      continue;  // The search for unused files says why.
    }
  }
}

std::vector<Diagnostic> find_unused_files(const Fleet& fleet, const Ledger& ledger) {
  if (fleet.model().finds_unused_files()) return {};
  const Workspace& workspace = fleet.workspace();
  std::map<std::string, std::string> pattern_by_file;
  // A path without a placeholder must exist even if its `when` is never met.
  std::vector<std::string> spared;
  std::vector<FileName> unloaded;
  for (const std::string& pattern : fleet.model().patterns()) {
    if (base_name(pattern) == "*")
      continue;  // a fact names the whole file, so one of any other kind fits too
    try {
      for (FileName& file : workspace.glob(pattern, {})) {
        if (ledger.has_record(file) || fleet.model().is_vendored(file.path)) continue;
        if (!is_glob(pattern)) spared.push_back(file.name);
        if (pattern_by_file.try_emplace(file.name, pattern).second) unloaded.push_back(std::move(file));
      }
    } catch (const Failure& failure) {
      workspace.warnings().add({format("cannot look for unused files in {}: {}", pattern, failure.what())});
    }
  }
  for (const std::string& name : spared) pattern_by_file.erase(name);
  if (pattern_by_file.empty() || fleet.lacks_facts()) return {};
  const OpenLevels open(fleet);
  // A layer that no host loads today would break without what it includes.
  const std::set<std::string> included = included_by(fleet, unloaded);
  for (const FileName& file : unloaded) {
    if (open.may_load(file.name) || included.contains(real_path_so_far(workspace.files(), file.path)))
      pattern_by_file.erase(file.name);
  }
  std::vector<Diagnostic> findings;
  findings.reserve(pattern_by_file.size());
  for (const auto& [name, pattern] : pattern_by_file) {
    findings.push_back(make_finding(
        rule::unused_file, place_in(name, 1, 1),
        format("this file fits {}, but no host loads it; correct its name, or delete it", pattern)));
  }
  return findings;
}

std::vector<Diagnostic> check_unloaded_files(const Fleet& fleet, const Ledger& ledger) {
  const std::vector<LevelPath> levels = fleet.model().levels().value_or(std::vector<LevelPath>{});
  std::optional<OpenLevels> open;
  std::map<std::string, Diagnostic> faults;
  const auto attempt = [&](const auto& work) {
    try {
      work();
    } catch (const Failure& failure) {
      for (const Diagnostic& fault : failure.diagnostics) faults.emplace(identity(fault), fault);
    }
  };
  const auto check = [&](const FileName& file) {
    if (ledger.has_record(file) || fleet.model().is_vendored(file.path)) return;
    if (!open) open.emplace(fleet);
    if (fleet.lacks_facts() || open->may_load(file.name))
      static_cast<void>(fleet.model().read_unloaded(file));
  };
  for (const LevelPath& level : levels) {
    // Every host's own file is loaded, or unused.
    if (level.is_for_one_host() && level.parts.size() == 1 && level.conditions.empty()) continue;
    attempt([&] {
      for (const FileName& file : fleet.workspace().glob(level.glob(), {})) attempt([&] { check(file); });
    });
  }
  const auto parse = [&](const FileName& file) {
    try {
      if (!ledger.has_record(file)) static_cast<void>(fleet.model().read_unloaded(file));
    } catch (const Failure& failure) {
      if (failure.diagnostics.front().error_number == left_out_error) return;
      for (const Diagnostic& fault : failure.diagnostics) faults.emplace(identity(fault), fault);
    }
  };
  for (const UnseenLayer& layer : fleet.model().unseen_layers()) parse(fleet.workspace().locate(layer.name));
  attempt([&] {
    for (const FileName& file : fleet.model().stray_files()) {
      if (fleet.model().is_vendored(file.path)) parse(file);
    }
  });
  std::vector<Diagnostic> errors;
  errors.reserve(faults.size());
  for (auto& [key, fault] : faults) errors.push_back(std::move(fault));
  return errors;
}

}  // namespace lamina::audit
