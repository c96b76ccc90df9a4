#pragma once

#include "secrets/knowledge.hpp"
#include "value/steering.hpp"

namespace lamina {

/// Visits all that is written in layers: their values, what those overrode inside a file, and each `!omit`.
/// What several hosts share is visited once at each key path.
class LayerWalk {
 public:
  /// One node, with the way to it. A merge's source has its mapping above it, and neither key nor index.
  struct Stop {
    const Node& node;
    bool is_fact;
    const Stop* above = nullptr;
    const Node* key = nullptr;
    std::optional<std::size_t> index;  ///< past its list's end for an `!omit`
    std::uint64_t path_hash = is_fact ? 1 : 0;
    std::size_t depth = 0;
    std::size_t steps = 0;             ///< of its key path
    const Stop* outer_item = nullptr;  ///< the nearest above it
    mutable std::optional<Position> position;

    [[nodiscard]] bool is_source() const { return key == nullptr && !index; }
    [[nodiscard]] const Stop* item() const { return index ? this : outer_item; }
    [[nodiscard]] std::uint64_t label() const { return item() != nullptr ? label_of(item()->node) : 0; }
  };

  explicit LayerWalk(const Knowledge& knowledge) : knowledge_(knowledge) {}

  /// False if it gave up: overridden values count, so a small result may hide a vast walk.
  template <typename Visit>
  [[nodiscard]] bool run(const Node& root, bool is_fact, const Visit& visit) {
    visits_ = 0;
    if (!seen_in_tree_.empty()) seen_in_tree_ = {};
    return descend({root, is_fact}, visit);
  }

  /// Worked out when it is first asked for, which for most stops is never.
  const Position& position_of(const Stop& stop) const {
    if (stop.position) return *stop.position;
    Position position = stop.above == nullptr ? knowledge_.top(stop.is_fact) : position_of(*stop.above);
    if (stop.key != nullptr) position = knowledge_.at_key(position, stop.key->text(), &stop.above->node);
    if (stop.index) position = knowledge_.at_item(position, *stop.index, &stop.node, &stop.above->node);
    knowledge_.notice(position, stop.node);
    return stop.position.emplace(std::move(position));
  }

 private:
  template <typename Visit>
  bool descend(const Stop& stop, const Visit& visit) {
    const Node& node = stop.node;
    if (++visits_ > 4 * limits::values || stop.depth > 4 * limits::nesting) return false;
    const bool is_shared = node.arena != 0 && stop.item() == nullptr;
    if (node.is_collection() && (is_shared || (stop.is_source() && stop.depth > 0))) {
      const std::uint64_t use =
          mixed_hash(mixed_hash(stop.path_hash, node.arena), std::hash<const Node*>{}(&node));
      if (!(is_shared ? seen_ : seen_in_tree_).insert(use).second) return true;
    }
    visit(stop);
    if (!node.is_collection()) return true;
    const auto go = [&](const Node* child, const Node* key, std::optional<std::size_t> index) {
      const bool is_step = key != nullptr || index;
      const std::uint64_t hash =
          is_step ? mixed_hash(stop.path_hash, index ? *index : key->hash) : stop.path_hash;
      return descend({*child, stop.is_fact, &stop, key, index, hash, stop.depth + 1,
                      stop.steps + (is_step ? 1 : 0), stop.item()},
                     visit);
    };
    bool goes_on = true;
    for (std::size_t at = 0; at < node.size && goes_on; ++at)
      goes_on =
          node.is_list() ? go(node.child(at), nullptr, at) : go(node.child(at), node.entries()[at].key, {});
    for (const Node* omit : steering_of(node).all.omits) goes_on = goes_on && go(omit, nullptr, SIZE_MAX);
    if (node.sources() == nullptr) return goes_on;
    for (const Operand& source : node.sources()->operands) goes_on = goes_on && go(source.value, nullptr, {});
    return goes_on;
  }

  const Knowledge& knowledge_;
  std::size_t visits_ = 0;
  std::unordered_set<std::uint64_t> seen_;
  std::unordered_set<std::uint64_t> seen_in_tree_;
};

}  // namespace lamina
