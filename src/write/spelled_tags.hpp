#pragma once

#include "value/node.hpp"

namespace lamina {

/// Marks a string that spells a tag, as in `!ref db.port`.
inline constexpr std::string_view spelled_tag = "!";

/// A string in place of a node that no writer can take (`!ref`, `!delete`...), with this for its argument.
const Node* spell_tag(Arena& arena, const Node& node, std::string_view argument);
/// The list with `!omit VALUE` at its end for each of these values.
const Node* spell_omits(Arena& arena, const Node& list, std::span<const Node* const> values);

}  // namespace lamina
