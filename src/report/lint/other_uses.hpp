#pragma once

#include <optional>

#include "fleet/fleet.hpp"
#include "report/lint/ledger.hpp"
#include "report/lint/lint.hpp"

namespace lamina::audit {

/// The project as its own files describe it, if the caller replaced its inventory or one of its settings.
std::optional<Inputs> as_project_says(const Fleet& fleet, const Inputs& inputs);

/// A run is one use of its files, and the repository may show others. Takes from the report the advice to
/// delete that may not hold for those. A stack keeps its findings, and they name the other use.
void heed_other_uses(const Fleet& fleet, const Inputs& inputs, const Ledger& ledger, const Schedule& schedule,
                     LintReport& report);

}  // namespace lamina::audit
