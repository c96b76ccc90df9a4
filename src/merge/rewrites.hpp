#pragma once

#include <unordered_map>

#include "value/build.hpp"

namespace lamina {

/// Applies one kind of change to lists and mappings. Aliases and includes share their children, and so must
/// the results, or a small file would be expanded in each layer that has it.
class Rewrites {
 public:
  /// `rewrite` gives a sealed copy of the node, and must depend on its children alone.
  template <typename Rewrite>
  const Node* once(Arena& arena, const Node& node, const Rewrite& rewrite) {
    if (node.values < fewest_values) return rewrite();
    const Node*& known = by_children_[node.data];
    if (known == nullptr) return known = rewrite();
    Node* copy = shallow_copy(arena, *known);
    copy->origin = node.origin;
    copy->flags = (known->flags & ~flags_of_a_place) | (node.flags & flags_of_a_place);
    return copy;
  }

 private:
  static constexpr std::uint32_t fewest_values = 32;
  static constexpr unsigned flags_of_a_place = secret | holds_marks | aliased | omitted | has_merge_key;

  std::unordered_map<const void*, const Node*> by_children_;
};

}  // namespace lamina
