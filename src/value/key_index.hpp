#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <string_view>

#include "value/node.hpp"

/// A wide mapping has a hash table right after its entries. A slot holds an entry's position plus one.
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

inline Entry* find(const Node& mapping, std::uint32_t hash, std::string_view key) {
  Entry* const first = entries(mapping);
  if (mapping.capacity <= widest_without) {
    for (Entry& entry : std::span(first, mapping.size)) {
      if (has_key(entry, hash, key) && entry.value != nullptr) return &entry;
    }
    return nullptr;
  }
  const auto table = slots(mapping);
  for (std::size_t at = hash;; ++at) {
    const std::uint32_t slot = table[at & (table.size() - 1)];
    if (slot == 0) return nullptr;
    Entry& entry = first[slot - 1];
    if (has_key(entry, hash, key)) return entry.value != nullptr ? &entry : nullptr;
  }
}

/// Takes over the slot of an equal key, which is erased or repeated.
inline void insert(const Node& mapping, std::uint32_t position) {
  const auto table = slots(mapping);
  const Node& key = *entries(mapping)[position].key;
  for (std::size_t at = key.hash; !table.empty(); ++at) {
    std::uint32_t& slot = table[at & (table.size() - 1)];
    if (slot == 0 || has_key(entries(mapping)[slot - 1], key.hash, key.text())) {
      slot = position + 1;
      return;
    }
  }
}

}  // namespace lamina::key_index
