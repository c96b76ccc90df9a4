#pragma once

#include <string_view>

#include "read/parse.hpp"

namespace lamina {

/// Gives a new node the meaning of its tag, or fails if the tag is unknown or on the wrong kind of node.
/// `at` is the tag's place.
void apply_tag(Arena& arena, Node& node, std::string_view tag, const Origin& at, const Syntax& syntax);

/// What a node is to its parent.
enum class Standing : std::uint8_t { root, key, value, item };

/// Fails if a tagged node, or an alias of one, cannot stand here.
void check_standing(const Node& node, Standing standing, const Origin& at);

/// Moves a new list's `!omit` items into its steering.
void steer_by_omits(Arena& arena, Node& list, std::span<const Node* const> omits);

}  // namespace lamina
