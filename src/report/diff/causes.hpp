#pragma once

#include <vector>

#include "report/diff/diff.hpp"
#include "report/diff/sides.hpp"

namespace lamina {

/// Fills in Change::causes, by comparing the key's histories for the first host. That costs far more than
/// finding a change, so in a very large report only the first changes of the first keys get them.
void find_causes(const DiffSides& sides, std::vector<Change>& changes, unsigned jobs);

}  // namespace lamina
