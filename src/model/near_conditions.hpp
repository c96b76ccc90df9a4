#pragma once

#include "model/layer_rules.hpp"
#include "model/layered.hpp"

namespace lamina {

/// For a `when` that a host does not meet. Fails if only letter case or spaces are in the way, and notes a
/// finding if only a likely misspelling is.
void check_missed_conditions(const LayerRule& rule, Chooser& chooser, Dialect dialect);

}  // namespace lamina
