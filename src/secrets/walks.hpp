#pragma once

#include "secrets/map.hpp"

namespace lamina {

/// Records the tags, `!ref`s and `{name, value}` pairs of a value that stands at `path` below `top`, and of
/// what it overrode inside its file. Returns whether it has anchors.
bool record_marks(SecretMap& map, Spot& top, const KeyPath& path, const Node& value);

/// Stamps what is secret inside anchored values, so that it stays so behind each alias.
void stamp_anchored(SecretMap& map, const Cursor& cursor, const Node& value);
/// The same for the facts of all hosts in one file.
void stamp_inventory(SecretMap& map, const Node& inventory);

}  // namespace lamina
