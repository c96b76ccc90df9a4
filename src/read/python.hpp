#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "value/node.hpp"

// What the programs that are written in Python make of a value.
namespace lamina {

/// `str(value)`.
std::string python_str(const Node& value);
/// `str(int(text))`, or nothing if `int` refuses it.
std::optional<std::string> python_int(std::string_view text);
/// `bool(value)`; false for null.
bool is_truthy(const Node* value);
/// Equal for values that `==` finds equal: `true` equals 1, and key order does not count.
std::string python_key(const Node& node);

}  // namespace lamina
