#include "value/build.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

#include "value/failure.hpp"
#include "value/format.hpp"
#include "value/key_index.hpp"
#include "value/limits.hpp"
#include "value/steering.hpp"

namespace lamina {
namespace {

constexpr unsigned inherited_flags = holds_steering | holds_deferred | holds_uncomposed | holds_marks;

const Node** item_array(const Node& list) { return static_cast<const Node**>(const_cast<void*>(list.data)); }

// A list has no use for a hash, so a draft keeps there how many items fit before its first.
std::uint32_t& room_before(Node& list) { return list.hash; }

std::uint32_t saturate(std::size_t count) {
  return static_cast<std::uint32_t>(std::min<std::size_t>(count, std::numeric_limits<std::uint32_t>::max()));
}

void rebuild_index(const Node& mapping) {
  const auto table = key_index::slots(mapping);
  if (table.empty()) return;
  std::fill(table.begin(), table.end(), 0);
  for (std::uint32_t position = 0; position < mapping.size; ++position) key_index::insert(mapping, position);
}

struct Totals {
  std::size_t values = 1;
  std::size_t bytes = 0;
  unsigned depth = 0;
  unsigned flags = 0;

  void add(const Node& child) {
    values += child.values;
    bytes += child.bytes;
    depth = std::max<unsigned>(depth, child.depth);
    flags |= child.flags;
  }
};

void seal_draft(Node& node);

const Node& sealed(const Node& node) {
  if (node.has(draft)) seal_draft(const_cast<Node&>(node));
  return node;
}

Totals seal_entries(Node& mapping) {
  Totals totals;
  Entry* kept = key_index::entries(mapping);
  for (const Entry entry : mapping.entries()) {
    if (entry.value == nullptr) continue;
    *kept++ = entry;
    if (entry.key->has(has_merge_key)) {
      // What a `<<` brings may be overridden, so it is counted once it is merged.
      totals.flags |= entry.value->flags;
    } else {
      totals.add(sealed(*entry.value));
      totals.bytes += entry.key->size;
    }
  }
  const auto size = static_cast<std::uint32_t>(kept - key_index::entries(mapping));
  if (std::exchange(mapping.size, size) != size) rebuild_index(mapping);
  return totals;
}

Totals seal_items(Node& list) {
  const Node** const first = item_array(list);
  list.size = static_cast<std::uint32_t>(std::remove(first, first + list.size, nullptr) - first);
  Totals totals;
  for (const Node* item : list.items()) totals.add(sealed(*item));
  totals.flags &= ~holds_null;
  // Matching walks each `!omit` in full, so they count toward the limits.
  for (const Node* omit : steering_of(list).all.omits) {
    totals.values += omit->values;
    totals.bytes += omit->bytes;
    totals.depth = std::max<unsigned>(totals.depth, omit->depth);
  }
  return totals;
}

void seal_draft(Node& node) {
  const Totals totals = node.is_mapping() ? seal_entries(node) : seal_items(node);
  node.values = saturate(totals.values);
  node.bytes = saturate(totals.bytes);
  node.depth = static_cast<std::uint16_t>(totals.depth + 1);
  // holds_marks stays, since it speaks of overridden values too.
  node.flags &= ~(draft | holds_steering | holds_deferred | holds_uncomposed | holds_null);
  node.flags |= totals.flags & (inherited_flags | holds_null);
  if (node.steering() != nullptr) node.flags |= holds_steering;
}

}  // namespace

Node* make_scalar(Arena& arena, Kind kind, std::string_view text, Origin origin) {
  const auto size = static_cast<std::uint32_t>(text.size());
  Node* node =
      arena.make(Node{.kind = kind, .size = size, .bytes = size, .arena = arena.id(), .origin = origin});
  node->data = arena.copy(text).data();
  if (kind == Kind::null) node->flags = holds_null;
  return node;
}

Node* make_string(Arena& arena, std::string_view text, Origin origin) {
  return make_scalar(arena, Kind::string, text, origin);
}

Node* make_key(Arena& arena, std::string_view text, Origin origin) {
  Node* key = make_string(arena, text, origin);
  key->hash = hash_key(text);
  return key;
}

Node* make_list(Arena& arena, std::span<const Node* const> items, Origin origin) {
  Draft list(arena, Kind::list, origin, items.size());
  for (const Node* item : items) list.push_back(item);
  return list.seal();
}

Node* make_mapping(Arena& arena, std::span<const Entry> entries, Origin origin) {
  Draft mapping(arena, Kind::mapping, origin, entries.size());
  for (const Entry& entry : entries) mapping.add(entry.key, entry.value);
  return mapping.seal();
}

Node* shallow_copy(Arena& arena, const Node& node) {
  Node* copy = arena.make(node);
  copy->arena = arena.id();
  return copy;
}

Extra& edit_extra(Arena& arena, Node& node) {
  Extra* extra = arena.make(node.extra != nullptr ? *node.extra : Extra{});
  node.extra = extra;
  return *extra;
}

const Node* without_key(Arena& arena, const Node& mapping, std::string_view key) {
  if (mapping.find(key) == nullptr) return &mapping;
  Draft rest(arena, mapping);
  rest.find(*make_key(arena, key))->value = nullptr;
  return rest.seal();
}

Draft::Draft(Arena& arena, Kind kind, Origin origin, std::size_t capacity)
    : arena_(arena),
      node_(arena.make(Node{.kind = kind, .flags = draft, .arena = arena.id(), .origin = origin})) {
  reserve(capacity);
}

Draft::Draft(Arena& arena, const Node& node)
    : arena_(arena), node_(node.has(draft) ? const_cast<Node*>(&node) : shallow_copy(arena, node)) {
  if (node.has(draft)) return;
  node_->flags = (node.flags | draft) & ~anchored;
  node_->extra = node.tag().empty() ? nullptr : arena.make(Extra{.tag = node.tag()});
  reserve(node.size);
}

void Draft::reserve(std::size_t capacity, std::size_t room_in_front) {
  const Node old = *node_;
  node_->capacity = static_cast<std::uint32_t>(capacity);
  if (!node_->is_mapping()) {
    auto* items = static_cast<const Node**>(arena_.allocate((room_in_front + capacity) * sizeof(void*)));
    node_->data = items + room_in_front;
    room_before(*node_) = static_cast<std::uint32_t>(room_in_front);
    std::copy_n(item_array(old), old.size, item_array(*node_));
    return;
  }
  const std::size_t slots = key_index::slot_count(capacity);
  node_->data = arena_.allocate(capacity * sizeof(Entry) + slots * sizeof(std::uint32_t));
  std::copy_n(key_index::entries(old), old.size, key_index::entries(*node_));
  if (slots == 0) return;
  if (slots == key_index::slot_count(old.capacity)) {
    std::copy_n(key_index::slots(old).data(), slots, key_index::slots(*node_).data());
  } else {
    rebuild_index(*node_);
  }
}

void Draft::push_back(const Node* item) {
  if (node_->size == node_->capacity) reserve(2 * std::size_t{node_->size} + 4, room_before(*node_));
  item_array(*node_)[node_->size++] = item;
}

void Draft::push_front(std::span<const Node* const> items) {
  const auto count = static_cast<std::uint32_t>(items.size());
  if (count > room_before(*node_)) reserve(node_->capacity, std::size_t{count} + node_->size);
  node_->data = item_array(*node_) - count;
  std::copy(items.begin(), items.end(), item_array(*node_));
  room_before(*node_) -= count;
  node_->size += count;
  node_->capacity += count;
}

std::span<const Node*> Draft::items() { return {item_array(*node_), node_->size}; }

Entry* Draft::find(const Node& key) { return key_index::find(*node_, key.hash, key.text()); }

void Draft::add(const Node* key, const Node* value) {
  if (node_->size == node_->capacity) reserve(std::size_t{node_->size} + node_->size / 2 + 4);
  key_index::entries(*node_)[node_->size] = {key, value};
  key_index::insert(*node_, node_->size++);
}

void Draft::set(const Node* key, const Node* value) {
  if (Entry* entry = find(*key)) {
    entry->value = value;
  } else {
    add(key, value);
  }
}

std::span<Entry> Draft::entries() { return {key_index::entries(*node_), node_->size}; }

Node* Draft::seal() {
  seal_draft(*node_);
  return node_;
}

const Node* seal(const Node* node) { return node != nullptr ? &sealed(*node) : nullptr; }

Extent measure(const Node& node) {
  if (!node.has(draft)) return {node.values, node.bytes};
  Extent extent;
  const auto add = [&](const Node* part, std::size_t key_bytes) {
    if (part == nullptr) return;
    const Extent inner = measure(*part);
    extent.values += inner.values;
    extent.bytes += inner.bytes + key_bytes;
  };
  for (std::size_t at = 0; at < node.size; ++at)
    add(node.child(at), node.is_list() ? 0 : node.entries()[at].key->size);
  for (const Node* omit : steering_of(node).all.omits) add(omit, 0);
  return extent;
}

void check_limits(const Node& node) { check_limits(node.values, node.bytes, node.depth, node.origin); }

void check_limits(std::size_t values, std::size_t bytes, std::size_t depth, const Origin& origin) {
  constexpr const char* expanded = "each use of an alias, an include or a reference counts in full";
  if (depth > limits::nesting) {
    fail(format("values are nested deeper than the limit of {} levels", limits::nesting), {origin}, expanded);
  }
  if (values > limits::values) {
    fail(format("the configuration grows past the limit of {} million values", limits::values / 1'000'000),
         {origin}, expanded);
  }
  if (bytes > limits::result_bytes) {
    fail(format("the configuration grows past the limit of {} MiB", limits::result_bytes / limits::mebibyte),
         {origin}, expanded);
  }
}

void check_working_bytes(std::size_t bytes, const Origin& origin) {
  if (bytes <= limits::working_bytes) return;
  fail(format("merging takes more than the limit of {} MiB of memory",
              limits::working_bytes / limits::mebibyte),
       {origin}, "values that are merged and then overridden count too");
}

}  // namespace lamina
