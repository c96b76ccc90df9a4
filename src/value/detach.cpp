#include "value/detach.hpp"

#include "value/build.hpp"

namespace lamina {

const Node* detach(Arena& arena, const Node& node, DetachedCopies& copies) {
  // A short scalar is quicker to copy than to find.
  constexpr std::size_t longest_unshared_text = 64;
  const bool is_shared = node.arena != 0 && (node.is_collection() || node.size > longest_unshared_text);
  const auto known = is_shared ? copies.find({node.arena, &node}) : copies.end();
  if (known != copies.end()) return known->second;

  Node* copy = nullptr;
  if (node.is_list()) {
    Draft list(arena, Kind::list, {}, node.size);
    for (const Node* item : node.items()) list.push_back(detach(arena, *item, copies));
    copy = list.seal();
  } else if (node.is_mapping()) {
    Draft mapping(arena, Kind::mapping, {}, node.size);
    for (const auto [key, value] : node.entries())
      mapping.add(detach(arena, *key, copies), detach(arena, *value, copies));
    copy = mapping.seal();
  } else {
    copy = make_scalar(arena, node.kind, node.text());
    copy->style = node.style;
    copy->dialect = node.dialect;
    copy->hash = node.hash;
    copy->flags |= node.flags & unsettled;
  }
  if (!node.tag().empty()) edit_extra(arena, *copy).tag = arena.copy(node.tag());
  if (is_shared) copies.emplace(std::pair(node.arena, &node), copy);
  return copy;
}

}  // namespace lamina
