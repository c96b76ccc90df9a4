#pragma once

#include <deque>
#include <vector>

#include "fleet/failures.hpp"
#include "fleet/parallel.hpp"
#include "report/lint/documents.hpp"
#include "report/lint/fact_log.hpp"
#include "report/lint/prefix_audit.hpp"
#include "report/lint/shared_values.hpp"
#include "report/lint/uses.hpp"

namespace lamina::audit {

/// What one pass over the hosts has gathered for all the rules.
struct Evidence {
  explicit Evidence(const Workspace& workspace) : ledger(workspace) {}

  Ledger ledger;
  UseCounter uses{ledger};
  PrefixAudit folds{ledger};
  FactLog facts;
  SharedValues shared_values;
  std::vector<AmbiguousScalar> ambiguous_scalars;
  std::map<std::string, Diagnostic> findings;  ///< that need no other host, by their identity
};

struct Survey {
  std::deque<Evidence> shares;  ///< one for each worker; in the end the first holds all
  FailureLog failures;
};

/// Goes through the hosts of `all`. Those that are in `picked` too take their facts from there, and only
/// their files are searched for ambiguous scalars and repeated includes. The two may be one fleet.
Survey survey(const Fleet& all, const Fleet& picked, const Schedule& schedule);

}  // namespace lamina::audit
