#pragma once

#include <string>

#include "report/comparison.hpp"

namespace lamina {

std::string to_text(const Comparison& comparison, bool colour);

/// `{"hosts", "differences": [{"key", "kind", "left", "right"}]}`. It outlives the comparison.
Tree to_tree(const Comparison& comparison);

}  // namespace lamina
