#pragma once

#include <span>
#include <string_view>

#include "value/node.hpp"

namespace lamina {

/// `item` has no tag of its own: it is what an index in the key of a `--set` gives.
enum class ListTag : std::uint8_t { none, append, prepend, merge, item };

/// What the tags on a list or mapping ask of the value below it.
struct Directive {
  bool retain = false;
  ListTag list_tag = ListTag::none;
  std::string_view field;              ///< of `!merge:FIELD`
  std::span<const Node* const> omits;  ///< the list's `!omit` items, which are not among its items()
  std::size_t index = 0;               ///< of the item that the list's one item patches

  [[nodiscard]] bool adds() const { return list_tag != ListTag::none || !omits.empty(); }
  [[nodiscard]] bool empty() const { return !retain && !adds(); }
};

/// The merge tags that a value has gathered inside its layer.
struct Steering {
  Directive unspent;               ///< acts on the next value below, inside the layer
  Directive all;                   ///< spent or not: acts on the layers below
  bool afresh = false;             ///< set above a `!delete`, which is never spent
  Origin origin;                   ///< of the tag
  std::size_t room_for_omits = 0;  ///< free slots after `all.omits`, for the fold that gathered them
};

inline constexpr Steering no_steering{};

/// Empty for a node without tags.
inline const Steering& steering_of(const Node& node) {
  return node.steering() != nullptr ? *node.steering() : no_steering;
}

}  // namespace lamina
