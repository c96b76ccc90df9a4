#pragma once

#include "value/node.hpp"

namespace lamina {

/// Rewrites a file as it was parsed, so that composing it gives what borgmatic's own loader does where that
/// differs from lamina's rules:
///
/// - The `<<` of a mapping under a key lies below what the outer `<<` bring, and only its last include
/// counts.
/// - An `!omit` also removes the items of its own list, and only a scalar one removes anything.
const Node& in_borgmatic_order(Arena& arena, const Node& written);

}  // namespace lamina
