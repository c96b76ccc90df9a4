#pragma once

#include <string>

#include "value/node.hpp"

/// Values as Ruby spells them, which is how they are interpolated.
namespace lamina::hiera {

/// Ruby's `to_s`: `420` for `0644`, nothing for null, `["a", 1]` for a list. Fails past the limit on bytes.
void append_text(std::string& text, const Node& node);
std::string ruby_text(const Node& node);
std::string float_text(double value);

}  // namespace lamina::hiera
