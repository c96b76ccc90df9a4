#pragma once

#include <string_view>

#include "value/node.hpp"

// `!vault` and `!unsafe` mean something only to Ansible, so they reach the result and are written again.
namespace lamina {

inline constexpr std::string_view vault_tag = "!vault";
inline constexpr std::string_view unsafe_tag = "!unsafe";

/// The one key of the mapping that stands for such a string in Ansible's JSON. Empty for any other node.
inline std::string_view ansible_json_key(const Node& node) {
  if (node.kind != Kind::string) return {};
  if (node.tag() == vault_tag) return "__ansible_vault";
  return node.tag() == unsafe_tag ? "__ansible_unsafe" : "";
}

/// Tags each string in a new node `!unsafe`. A tag on a list or a mapping would not survive a merge.
void mark_unsafe(Arena& arena, Node& node);

}  // namespace lamina
