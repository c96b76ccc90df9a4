#pragma once

#include "report/diff/sides.hpp"

namespace lamina {

/// The changed files that choose layers, where some choice needs facts or hosts that are not known.
std::vector<std::string> find_unjudged_rulebooks(const DiffSides& sides);

}  // namespace lamina
