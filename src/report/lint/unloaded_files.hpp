#pragma once

#include <vector>

#include "fleet/fleet.hpp"
#include "report/lint/ledger.hpp"

namespace lamina::audit {

/// The files that fit a layer's pattern, and of which the ledger of all hosts knows nothing.
std::vector<Diagnostic> find_unused_files(const Fleet& fleet, const Ledger& ledger);
/// The errors of the files that no known host loads, but that others may.
std::vector<Diagnostic> check_unloaded_files(const Fleet& fleet, const Ledger& ledger);

/// Warns of the files that would fit a layer's pattern but for `.yml` and `.yaml`, and that nothing reads.
void warn_of_other_endings(const Fleet& fleet, const Ledger& ledger);

}  // namespace lamina::audit
