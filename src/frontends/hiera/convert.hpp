#pragma once

#include "value/node.hpp"

namespace lamina::hiera {

/// Whether a `convert_to` option asks for `Sensitive`.
bool is_sensitive_conversion(const Node& convert_to);

/// Applies a `convert_to` option. Fails for a conversion that Puppet refuses or that lamina lacks.
const Node* convert(Arena& arena, const Node& value, const Node& convert_to);

}  // namespace lamina::hiera
