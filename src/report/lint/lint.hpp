#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/inputs.hpp"
#include "fleet/parallel.hpp"
#include "report/message.hpp"

namespace lamina {

/// The first six judge the whole inventory.
enum class LintRule : std::uint8_t {
  no_effect,
  never_wins,
  no_target,
  unused_file,
  unused_branch,
  unknown_fact,
  repeated_include,
  ambiguous_scalar,
};

/// As users type it: `no-effect`.
std::string_view to_string(LintRule rule);

struct Finding {
  LintRule rule;
  std::string file;
  std::uint32_t line = 1;  ///< 1 for a file as a whole
  std::uint32_t column = 1;
  std::string message;  ///< what is wrong and what to do, with secrets hidden
};

struct LintOptions {
  std::vector<std::string> ignored;  ///< names of rules, besides those that the project ignores
  bool show_secrets = false;
  Schedule schedule;
};

struct LintReport {
  std::vector<Finding> findings;  ///< by file, then by place
  std::vector<Message> errors;    ///< of the hosts that failed
  std::vector<LintRule> skipped;  ///< because a host failed
  std::vector<Message> warnings;
  std::string folder;  ///< the absolute path that file names start from
};

/// Finds dead and doubtful configuration. A false finding is worse than a missed one: deleting what any one
/// finding of the first five rules names changes no host's result.
///
/// Throws Failure if the project, its inventory or a rule's name is bad. A host that fails is in `errors`.
LintReport lint(const Inputs& inputs, const LintOptions& options);

/// `[{"rule", "file", "line", "column", "message"}]`.
Tree to_tree(const LintReport& report);

}  // namespace lamina
