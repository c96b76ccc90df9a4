#include "frontends/hiera/hierarchy_findings.hpp"

#include <algorithm>

#include "frontends/hiera/level_paths.hpp"
#include "frontends/hiera/variables.hpp"
#include "read/paths.hpp"
#include "value/format.hpp"
#include "value/suggest.hpp"

namespace lamina::hiera {
namespace {

void find_legacy_facts(const Environment& environment, std::vector<Diagnostic>& findings) {
  const auto search = [&](std::string_view text, const Origin& origin) {
    while (!text.empty()) {
      const auto name = take_piece(text).expression;
      const KeyPath fact = fact_of_variable(name.value_or(""));
      const std::optional<std::string> successor = successor_of(fact);
      if (!successor) continue;
      findings.push_back(make_finding(
          lint_rules.front(), origin,
          format("Puppet 8's agents do not send the legacy fact `{}` unless told to; write `%{{{}}}`",
                 to_string(fact), *successor)));
    }
  };
  for (const Level& level : environment.config().hierarchy) {
    search(level.datadir, level.datadir_origin);
    for (const Node* written : level.templates) {
      if (level.mapped_name == nullptr || !successor_of({{std::string(level.mapped_name->text())}}))
        search(written->text(), written->origin);
    }
  }
}

/// If a glob's fixed folder is missing: one of a like name, with files that would fit, which no level uses.
std::optional<Diagnostic> find_near_folder(const Workspace& workspace, const std::string& glob,
                                           const std::vector<std::string>& all_globs, const Origin& at) {
  std::string_view missing;
  for (std::string_view folder = fixed_folder_of(glob);
       !folder.empty() && !workspace.has_folder(workspace.locate(folder)); folder = folder_of(folder))
    missing = folder;
  if (missing.empty()) return std::nullopt;
  for (const FolderEntry& entry : workspace.list(workspace.locate(join_path(folder_of(missing), ".")), at)) {
    if (!is_likely_slip(loose_spelling(base_name(missing)), loose_spelling(entry.name))) continue;
    const std::string near = join_path(folder_of(missing), entry.name);
    const auto is_in_near = [&](const std::string& other) { return is_within(other, near); };
    if (std::ranges::any_of(all_globs, is_in_near) ||
        workspace.glob(escape_glob(near) + glob.substr(missing.size()), at).empty())
      continue;
    return make_finding(
        missing_layer_rule, at,
        format("there is no folder {}, but there is {}; correct the path or the folder's name", missing,
               near));
  }
  return std::nullopt;
}

void find_near_folders(const Environment& environment, std::vector<Diagnostic>& findings) {
  const std::vector<std::string> all_globs = globs_of(level_paths(environment));
  for (const Level& level : environment.config().hierarchy) {
    for (const Node* written : level.templates) {
      for (const std::string& glob : globs_anywhere(environment, level, *written)) {
        try {
          auto finding = find_near_folder(environment.workspace(), glob, all_globs, written->origin);
          if (!finding) continue;
          findings.push_back(*std::move(finding));
          break;
        } catch (const Failure&) {
          continue;  // Puppet needs no listing of the folder.
        }
      }
    }
  }
}

}  // namespace

std::vector<Diagnostic> lint_hierarchy(const Environment& environment) {
  std::vector<Diagnostic> findings;
  if (environment.is_strict()) find_legacy_facts(environment, findings);
  find_near_folders(environment, findings);
  return findings;
}

}  // namespace lamina::hiera
