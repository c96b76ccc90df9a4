#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "fleet/parallel.hpp"
#include "model/inputs.hpp"
#include "report/lint/rules.hpp"
#include "report/quoting.hpp"

namespace lamina {

struct LintOptions {
  std::vector<std::string> ignored;  ///< names of rules, besides those that the project ignores
  bool show_secrets = false;
  Schedule schedule;
  bool lists_dead_lines = false;
};

/// What a finding says can be deleted.
struct DeadLine {
  std::string rule;
  Place reported_at;
  DocumentPtr file;
  Origin member;  ///< the entry or the item that can go
  KeyPath key;    ///< in the file
  const Node* value;
  std::string because_of;      ///< the real path of the one file that repeats or overrides it; may be empty
  bool moves_key = false;      ///< without it a key would move, and templates would see that
  bool has_other_use = false;  ///< the repository puts its file in a stack that lint cannot judge
};

struct LintReport {
  std::vector<Diagnostic> findings;       ///< by file, then by place
  std::vector<Diagnostic> errors;         ///< of the hosts that failed
  std::vector<std::string_view> skipped;  ///< because a host failed
  std::vector<Diagnostic> warnings;
  std::vector<DeadLine> dead_lines;      ///< if they were asked for
  std::string folder;                    ///< the absolute path that file names start from
  std::shared_ptr<const void> workings;  ///< all that was read, which takes a while to free
};

/// Finds dead and doubtful configuration. A false finding is worse than a missed one: deleting what any one
/// finding of the first five rules names changes no host's result.
///
/// Throws Failure if the project, its inventory or a rule's name is bad. A host that fails is in `errors`.
LintReport lint(const Inputs& inputs, const LintOptions& options);

}  // namespace lamina
