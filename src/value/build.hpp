#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "value/node.hpp"

namespace lamina {

/// These copy their text into the arena, in the `made` style.
Node* make_scalar(Arena& arena, Kind kind, std::string_view text, Origin origin = {});
Node* make_string(Arena& arena, std::string_view text, Origin origin = {});
/// A string that can be a mapping's key. For another scalar to be one, set its `hash`.
Node* make_key(Arena& arena, std::string_view text, Origin origin = {});

Node* make_list(Arena& arena, std::span<const Node* const> items, Origin origin = {});
/// The keys must differ.
Node* make_mapping(Arena& arena, std::span<const Entry> entries, Origin origin = {});

/// A copy that shares its text or children, for changing the origin or the flags.
Node* shallow_copy(Arena& arena, const Node& node);
/// The same node, if it lacks the key.
const Node* without_key(Arena& arena, const Node& mapping, std::string_view key);
/// Gives the node an Extra of its own, starting from the one that it had.
Extra& edit_extra(Arena& arena, Node& node);

/// A plain list or mapping with `child_at(position)` for each item or value. The same node, if none differs.
template <typename ChildAt>
const Node* with_children(Arena& arena, const Node& node, const ChildAt& child_at) {
  std::vector<const Node*> items;
  std::vector<Entry> entries;
  for (std::size_t at = 0; at < node.size; ++at) {
    const Node* child = child_at(at);
    if (child == node.child(at)) continue;
    if (node.is_list()) {
      if (items.empty()) items.assign(node.items().begin(), node.items().end());
      items[at] = child;
    } else {
      if (entries.empty()) entries.assign(node.entries().begin(), node.entries().end());
      entries[at].value = child;
    }
  }
  if (!items.empty()) return make_list(arena, items, node.origin);
  return entries.empty() ? &node : make_mapping(arena, entries, node.origin);
}

/// A list or mapping that is changed in place until it is sealed.
///
/// Copying the changed path for each operand would make a fold of many files quadratic. Until it is
/// sealed, a draft's `values`, `bytes`, `depth` and `holds_` flags are stale, and an erased item or
/// entry stays in place with a null value; `find` works throughout.
class Draft {
 public:
  /// An empty list or mapping.
  Draft(Arena& arena, Kind kind, Origin origin = {}, std::size_t capacity = 0);
  /// Goes on with `node` if it is a draft; else starts a copy of it, less its steering and sources.
  Draft(Arena& arena, const Node& node);

  /// Moves the items or entries to an array of this capacity, which must hold them.
  void reserve(std::size_t capacity, std::size_t room_in_front = 0);

  void push_back(const Node* item);
  /// Amortised constant time for each item, like push_back.
  void push_front(std::span<const Node* const> items);
  /// Setting an item to null erases it.
  [[nodiscard]] std::span<const Node*> items();

  /// The entry of a key, or null. Setting its value to null erases it. Valid until the next `add`.
  [[nodiscard]] Entry* find(const Node& key);
  /// The key must be absent.
  void add(const Node* key, const Node* value);
  void set(const Node* key, const Node* value);
  [[nodiscard]] std::span<Entry> entries();

  [[nodiscard]] Node* node() const { return node_; }
  Node* seal();

 private:
  Arena& arena_;
  Node* node_;
};

/// Seals `node`, if it is a draft, and the drafts inside it.
const Node* seal(const Node* node);

struct Extent {
  std::size_t values = 1;
  std::size_t bytes = 0;
};

/// What `values` and `bytes` would be, without sealing.
Extent measure(const Node& node);

/// Fails if the node is past the limit on nesting, values or bytes.
void check_limits(const Node& node);
/// The same, for a value that is still being built.
void check_limits(std::size_t values, std::size_t bytes, std::size_t depth, const Origin& origin);
/// Fails if merging has taken more memory than it may.
void check_working_bytes(std::size_t bytes, const Origin& origin);

}  // namespace lamina
