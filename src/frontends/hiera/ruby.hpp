#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "value/key_index.hpp"

/// Puppet's rules, kept apart from lamina's own. This file: what Ruby makes of a value.
namespace lamina::hiera {

/// A `Sensitive` value is none of these, whatever it wraps.
inline bool is_hash(const Node& node) { return node.is_mapping() && !node.has(Flag::sensitive); }
inline bool is_array(const Node& node) { return node.is_list() && !node.has(Flag::sensitive); }
inline bool is_string(const Node& node) { return node.kind == Kind::string && !node.has(Flag::sensitive); }
inline bool is_nil(const Node& node) { return node.is_null() && !node.has(Flag::sensitive); }

/// Like Node::find, but with the key: its kind and its place count here.
inline const Entry* find_entry(const Node& mapping, const Node& key) {
  return key_index::find(mapping, key.hash, key.text());
}
inline const Entry* find_entry(const Node& mapping, std::string_view key) {
  return key_index::find(mapping, hash_key(key), key);
}

/// Null or false.
bool is_falsy(const Node& node);

/// For messages: "a mapping", "a Sensitive value".
std::string_view describe_type(const Node& node);

/// A scalar as a mapping's key, spelled so that keys which are equal to Ruby have the same text.
const Node* as_key(Arena& arena, const Node& scalar);
/// Fails if two keys of one text differ to Ruby, as `80` and `"80"` do: one mapping cannot hold both.
void check_same_key(const Node& left, const Node& right);

/// The first thing inside that is not of Puppet's type `Data` (a key that is no string, or a `Sensitive`
/// value), or null.
const Node* find_non_data(const Node& node);

/// Ruby's `eql?` and `hash`: `1` differs from `1.0`, and key order does not count.
struct SameValue {
  bool operator()(const Node* left, const Node* right) const;
  std::size_t operator()(const Node* node) const;
};

using Items = std::vector<const Node*>;

/// Ruby's `uniq!`. Fails as soon as more items are left than a result may hold.
void remove_repeats(Items& items);
/// Ruby's `sort!`, for `sort_merged_arrays`. Fails for items that have no order.
void sort_items(Items& items);

}  // namespace lamina::hiera
