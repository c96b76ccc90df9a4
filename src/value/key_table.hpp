#pragma once

#include <utility>
#include <vector>

#include "value/build.hpp"
#include "value/key_index.hpp"

namespace lamina {

/// Something for each of many keys, in the order of their arrival. It uses a mapping's own index, since a
/// standard hash map's allocation for each key takes most of the time once there are a million.
template <typename Value>
class KeyTable {
 public:
  /// The keys must outlive the table.
  explicit KeyTable(Arena& arena) : keys_(arena, Kind::mapping) {}

  void reserve(std::size_t more) {
    keys_.reserve(rows_.size() + more);
    rows_.reserve(rows_.size() + more);
  }

  /// Null if the key is absent. Valid until the next key is added.
  [[nodiscard]] const Value* find(const Node& key) const { return find(key.hash, key.text()); }
  [[nodiscard]] const Value* find(std::string_view key) const { return find(hash_key(key), key); }

  /// Adds the key if it is absent.
  Value& operator[](const Node& key) {
    if (const Entry* known = keys_.find(key)) return rows_[position_of(known)].second;
    keys_.add(&key, &key);
    return rows_.emplace_back(&key, Value{}).second;
  }

  [[nodiscard]] const std::vector<std::pair<const Node*, Value>>& rows() const { return rows_; }

 private:
  [[nodiscard]] std::size_t position_of(const Entry* entry) const {
    return entry - keys_.node()->entries().data();
  }

  [[nodiscard]] const Value* find(std::uint32_t hash, std::string_view key) const {
    const Entry* entry = key_index::find(*keys_.node(), hash, key);
    return entry != nullptr ? &rows_[position_of(entry)].second : nullptr;
  }

  Draft keys_;
  std::vector<std::pair<const Node*, Value>> rows_;
};

}  // namespace lamina
