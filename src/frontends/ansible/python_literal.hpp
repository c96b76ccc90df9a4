#pragma once

#include <string_view>

#include "value/node.hpp"

namespace lamina::ansible {

/// A value of an INI inventory: what Python's `literal_eval` makes of the text, or else the text itself.
/// Tuples and sets become lists. Fails where Python would raise an error that Ansible does not catch.
const Node* read_python_literal(Arena& arena, std::string_view text, const Origin& origin);

}  // namespace lamina::ansible
