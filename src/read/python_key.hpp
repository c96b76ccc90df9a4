#pragma once

#include <string>

#include "value/node.hpp"

namespace lamina {

/// Equal for values that Python's `==` finds equal: `true` equals 1, and key order does not count.
std::string python_key(const Node& node);

}  // namespace lamina
