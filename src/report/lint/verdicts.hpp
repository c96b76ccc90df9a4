#pragma once

#include <vector>

#include "report/lint/ledger.hpp"
#include "report/lint/lint.hpp"

namespace lamina::audit {

struct Verdicts {
  bool lists_dead_lines = false;
  std::vector<Diagnostic> findings;  ///< of no-effect, never-wins, no-target and unused-branch
  /// Removals that remove nothing, but that do something else, so that deleting them would change a host.
  std::vector<Diagnostic> doubts;
  std::vector<DeadLine> dead_lines;
};

/// What the ledger of all hosts shows to be dead, as far as it can be deleted from its file.
Verdicts judge(const Ledger& ledger, bool has_hosts, bool lists_dead_lines = false);

}  // namespace lamina::audit
