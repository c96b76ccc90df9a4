#pragma once

#include "model/selection.hpp"

namespace lamina::borgmatic {

/// Fills in each `{name}` from the job's `constants`. If it has any, every string that looks like an integer
/// or a boolean becomes one. `composed` is the job as its file gave it, with the sources of its merges.
const Node* apply_constants(Arena& arena, const Node& job, const Node& composed);

/// Tells reports under which keys a constant is copied whole, since it is as secret as they are.
void note_copied_constants(const Node& value, Selection& selection, std::string_view key = {});

}  // namespace lamina::borgmatic
