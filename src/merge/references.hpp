#pragma once

#include <functional>
#include <vector>

#include "merge/fold.hpp"

namespace lamina {

/// What may be missing only because it is not known. A reference to it stays as written, as does `!required`.
enum class Unknown : std::uint8_t { nothing, facts, facts_and_keys };

/// Replaces each `!ref` and `!format` in a folded tree, and fails for all `!required` at once.
/// A result stands at the place of its tag, and has `formula` and `made_from` in its Extra.
/// `layers`, if given, tells what the tree was folded from, so that an error can say what deleted a target.
const Node* resolve_references(Arena& arena, const Node& root, const Node& facts,
                               const std::function<std::vector<Operand>()>& layers = {},
                               Unknown unknown = Unknown::nothing);

}  // namespace lamina
