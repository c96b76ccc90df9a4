#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string_view>

#include "value/node.hpp"

/// A wide mapping has a hash table right after its entries. A slot holds an entry's position plus one
/// and, in the bits that no position needs, those of its key's hash, so that a search passes over other keys
/// without fetching them.
namespace lamina::key_index {

inline constexpr std::size_t widest_without = 16;

inline std::size_t slot_count(std::size_t capacity) {
  return capacity <= widest_without ? 0 : std::bit_ceil(capacity + capacity / 2);
}

inline Entry* entries(const Node& mapping) { return static_cast<Entry*>(const_cast<void*>(mapping.data)); }

inline std::span<std::uint32_t> slots(const Node& mapping) {
  return {reinterpret_cast<std::uint32_t*>(entries(mapping) + mapping.capacity),
          slot_count(mapping.capacity)};
}

inline bool has_key(const Entry& entry, std::uint32_t hash, std::string_view key) {
  return entry.key->hash == hash && entry.key->text() == key;
}

/// The slot that holds a key, or else the empty one where it belongs.
inline std::uint32_t& slot_for(const Node& mapping, std::uint32_t hash, std::string_view key) {
  const auto table = slots(mapping);
  const auto mask = static_cast<std::uint32_t>(table.size() - 1);
  for (std::uint32_t at = hash;; ++at) {
    std::uint32_t& slot = table[at & mask];
    if (slot == 0 || ((slot ^ hash) <= mask && has_key(entries(mapping)[(slot & mask) - 1], hash, key)))
      return slot;
  }
}

inline Entry* find(const Node& mapping, std::uint32_t hash, std::string_view key) {
  Entry* const first = entries(mapping);
  if (mapping.capacity <= widest_without) {
    for (Entry& entry : std::span(first, mapping.size)) {
      if (has_key(entry, hash, key) && entry.value != nullptr) return &entry;
    }
    return nullptr;
  }
  const std::uint32_t slot = slot_for(mapping, hash, key);
  Entry* entry = slot != 0 ? &first[(slot & (slot_count(mapping.capacity) - 1)) - 1] : nullptr;
  return entry != nullptr && entry->value != nullptr ? entry : nullptr;
}

/// Takes over the slot of an equal key, which is erased or repeated.
inline void insert(const Node& mapping, std::uint32_t position) {
  if (mapping.capacity <= widest_without) return;
  const Node& key = *entries(mapping)[position].key;
  const auto mask = static_cast<std::uint32_t>(slot_count(mapping.capacity) - 1);
  slot_for(mapping, key.hash, key.text()) = (key.hash & ~mask) | (position + 1);
}

}  // namespace lamina::key_index
