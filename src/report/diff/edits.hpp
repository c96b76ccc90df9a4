#pragma once

#include <vector>

#include "report/diff/diff.hpp"
#include "report/diff/differences.hpp"

namespace lamina {

/// Fills in a change's edits or its details, from the values at its key. A hidden item or line that changed
/// is removed and added.
void find_edits(Arena& arena, const Veiled& before, const Veiled& after, Change& change);

}  // namespace lamina
