#include "secrets/layer_walk.hpp"

#include "value/limits.hpp"
#include "value/steering.hpp"

namespace lamina {

bool LayerWalk::run(const Node& root, bool is_fact, const Visitor& visit) {
  is_fact_ = is_fact;
  visits_ = 0;
  if (!sources_seen_.empty()) sources_seen_ = {};
  return descend({.node = root, .path_hash = is_fact ? 1U : 0U}, visit);
}

bool LayerWalk::descend(const Stop& stop, const Visitor& visit) {
  const Node& node = stop.node;
  if (++visits_ > 4 * limits::values || stop.depth > 4 * limits::nesting) return false;
  const bool is_source = stop.key == nullptr && !stop.is_item;
  if (node.is_collection() &&
      (is_source ? stop.depth > 0 || node.arena != 0 : node.arena != 0 && !stop.is_in_list)) {
    const std::uint64_t use =
        mixed_hash(mixed_hash(stop.path_hash, node.arena), std::hash<const Node*>{}(&node));
    if (!(node.arena != 0 && !stop.is_in_list ? shared_seen_ : sources_seen_).insert(use).second) return true;
  }
  visit(stop);
  if (!node.is_collection()) return true;

  const auto go = [&](const Node& child, const Node* key, bool is_item, std::optional<std::size_t> index) {
    std::uint64_t hash = stop.path_hash;
    if (key != nullptr || is_item)
      hash = mixed_hash(hash, key != nullptr ? key->hash : index.value_or(SIZE_MAX));
    return descend({child, &stop, key, is_item, index, hash, stop.depth + 1, stop.is_in_list || is_item},
                   visit);
  };
  for (std::size_t at = 0; at < node.size; ++at) {
    if (!go(*node.child(at), node.is_list() ? nullptr : node.entries()[at].key, node.is_list(), at))
      return false;
  }
  for (const Node* omit : steering_of(node).all.omits) {
    if (!go(*omit, nullptr, true, std::nullopt)) return false;
  }
  if (node.sources() == nullptr) return true;
  return std::ranges::all_of(node.sources()->operands, [&](const Operand& source) {
    return go(*source.value, nullptr, false, std::nullopt);
  });
}

const Position& LayerWalk::position_of(const Stop& stop) const {
  if (stop.position) return *stop.position;
  Position position = stop.above == nullptr ? knowledge_.top(is_fact_) : position_of(*stop.above);
  if (stop.key != nullptr) position = knowledge_.at_key(position, stop.key->text(), &stop.above->node);
  if (stop.is_item) position = knowledge_.at_item(position, stop.index, &stop.node, &stop.above->node);
  knowledge_.notice(position, stop.node);
  return stop.position.emplace(std::move(position));
}

}  // namespace lamina
