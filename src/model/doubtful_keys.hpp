#pragma once

#include <string>

#include "value/node.hpp"

// Overrides that cannot do what they seem to, for lint and for front ends with a merge of their own.
// `has_tags` says whether the user may write lamina's tags.
namespace lamina {

inline constexpr std::string_view path_as_key_rule = "path-as-key";
inline constexpr std::string_view empty_override_rule = "empty-override";

/// For a new key such as `servers[0]` or `db.port` that leads somewhere in the mapping below. Else empty.
std::string path_as_key_message(const Node& key, const Node& lower, bool has_tags);
/// For a `{}` at this key path that goes over a filled mapping.
std::string empty_override_message(std::string_view path, const Node& lower, bool has_tags);

}  // namespace lamina
