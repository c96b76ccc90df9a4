#pragma once

#include "value/node.hpp"

namespace lamina::borgmatic {

/// Fills in each `{name}` from the job's `constants`. If it has any, every string that looks like an integer
/// or a boolean becomes one. `composed` is the job as its file gave it, with the sources of its merges.
const Node* apply_constants(Arena& arena, const Node& job, const Node& composed);

}  // namespace lamina::borgmatic
