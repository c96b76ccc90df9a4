#include "value/node.hpp"

#include <functional>

#include "value/key_index.hpp"

namespace lamina {
namespace {

const Node* find_hashed(const Node& mapping, std::uint32_t hash, std::string_view key) {
  const Entry* entry = mapping.is_mapping() ? key_index::find(mapping, hash, key) : nullptr;
  return entry != nullptr ? entry->value : nullptr;
}

}  // namespace

const Node* Node::find(std::string_view key) const { return find_hashed(*this, hash_key(key), key); }

const Node* Node::find(const Node& key) const { return find_hashed(*this, key.hash, key.text()); }

std::uint32_t hash_key(std::string_view text) {
  return static_cast<std::uint32_t>(std::hash<std::string_view>{}(text));
}

bool holds_secret(const Node& node) {
  if (node.has(secret)) return true;
  if (!node.has(holds_marks)) return false;
  for (std::size_t at = 0; node.is_collection() && at < node.size; ++at) {
    if (holds_secret(*node.child(at))) return true;
  }
  return false;
}

std::string_view describe(const Node& node) {
  switch (node.kind) {
    case Kind::null:
      return node.is_blank() ? "an empty value" : "null";
    case Kind::boolean:
      return "a boolean";
    case Kind::integer:
    case Kind::real:
      return "a number";
    case Kind::string:
      return "a string";
    case Kind::list:
      return "a list";
    case Kind::mapping:
      return "a mapping";
    case Kind::ref:
      return "a !ref";
    case Kind::format:
      return "a !format";
    case Kind::required:
      return "a !required";
    case Kind::deletion:
      return "a !delete";
    case Kind::include:
    case Kind::include_list:
      return "an !include";
    case Kind::include_text:
      return "a !text";
  }
  return {};
}

}  // namespace lamina
