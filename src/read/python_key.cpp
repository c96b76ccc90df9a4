#include "read/python_key.hpp"

#include <algorithm>
#include <vector>

#include "read/equality.hpp"
#include "read/scalar.hpp"

namespace lamina {

std::string python_key(const Node& node) {
  if (node.kind == Kind::boolean) {
    return value_key({.kind = Kind::integer, .size = 1, .data = is_true(node) ? "1" : "0"});
  }
  if (!node.is_collection()) return value_key(node);
  const auto counted_key = [](const Node& part) {
    const std::string key = python_key(part);
    return std::to_string(key.size()) + ':' + key;
  };
  std::vector<std::string> parts;
  for (std::size_t at = 0; at < node.size; ++at)
    parts.push_back((node.is_list() ? "" : counted_key(*node.entries()[at].key)) +
                    counted_key(*node.child(at)));
  if (node.is_mapping()) std::sort(parts.begin(), parts.end());
  std::string key = node.is_list() ? "[" : "{";
  for (const std::string& part : parts) key += part;
  return key;
}

}  // namespace lamina
