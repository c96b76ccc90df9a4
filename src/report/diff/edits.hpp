#pragma once

#include <vector>

#include "report/diff/diff.hpp"

namespace lamina {

/// A value, and what a report may show of it. Both are null where there is no value.
struct Veiled {
  const Node* value = nullptr;
  const Node* shown = nullptr;
};

/// The items or lines that differ, as they may be shown; none for other kinds of value. A hidden one that
/// changed is removed and added. Takes linear time, and so gives a coarse answer for a thorough shuffle.
std::vector<Edit> find_edits(Arena& arena, const Veiled& before, const Veiled& after);

}  // namespace lamina
