#pragma once

#include <compare>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "value/node.hpp"

namespace lamina {

/// A mapping's key, or a list's index.
struct PathStep {
  std::string key;
  std::optional<std::size_t> index;

  bool operator==(const PathStep&) const = default;
  bool operator<(const PathStep& other) const {
    return index != other.index ? index < other.index : key < other.key;
  }
};

/// `a.b[0].c`, with `."x.y"` for a key that holds a dot, and `.` (no steps) for the root.
using KeyPath = std::vector<PathStep>;

/// Fails, at `origin`, if the text is no key path.
KeyPath parse_key_path(std::string_view text, const Origin& origin = {});

/// The first `stop` outside a quoted key, as in `a."b=c"=1`; npos if there is none.
std::size_t find_outside_quotes(std::string_view text, char stop);

/// What parse_key_path reads back.
std::string to_string(std::span<const PathStep> path);

/// The node there, or null.
const Node* find_step(const Node& parent, const PathStep& step);
const Node* find_path(const Node& root, std::span<const PathStep> path);

/// For a path that `root` lacks: a near key, or what stands where the path ends. May be empty.
std::string missing_key_hint(const Node& root, std::span<const PathStep> path);

/// `value` inside a mapping for each key of the path, which has no indexes.
const Node* nest_under(Arena& arena, std::span<const PathStep> path, const Node* value, const Origin& origin);

}  // namespace lamina
