#pragma once

#include "value/node.hpp"

// Where borgmatic's own loader differs from lamina's rules, which are otherwise the same.
namespace lamina {

/// Rewrites a file as it was parsed, so that composing it gives borgmatic's result:
///
/// - The `<<` of a mapping under a key lies below what the outer `<<` bring, and only its last include
/// counts.
/// - An `!omit` also removes the items of its own list, and only a scalar one removes anything.
const Node& in_borgmatic_order(Arena& arena, const Node& written);

/// These fail for what only lamina's loader takes: in a file as it was parsed, and once it is composed.
void require_borgmatic_syntax(const Node& written);
void require_borgmatic_merges(const Node& written, const Node& composed);

}  // namespace lamina
