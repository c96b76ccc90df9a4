#pragma once

#include <cstdint>
#include <vector>

#include "report/diff/diff.hpp"

namespace lamina {

/// A sequence of things, each of which is known by a hash.
using Symbols = std::vector<std::uint64_t>;

struct Alignment {
  Edit::Form form;    ///< removed, added or context
  std::size_t index;  ///< in the old sequence if removed, else in the new one
};

/// A short way from one sequence to the other. Takes linear time, and so gives a coarse answer for a thorough
/// shuffle.
std::vector<Alignment> edit_script(const Symbols& before, const Symbols& after);

}  // namespace lamina
