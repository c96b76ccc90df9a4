#pragma once

#include "value/node.hpp"

namespace lamina {

/// Replaces each `!ref` and `!format` in a folded tree, and fails for all `!required` at once.
/// A result stands at the place of its tag, and has `formula` and `made_from` in its Extra.
const Node* resolve_references(Arena& arena, const Node& root, const Node& facts);

}  // namespace lamina
