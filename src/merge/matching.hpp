#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "value/node.hpp"

namespace lamina {

/// Finds the patterns that a value matches, without trying each one. Scalars match by text or by value.
class Matcher {
 public:
  /// With `some_keys`, a mapping also matches a pattern that has only some of its keys, as for `!omit`.
  enum class Mappings : std::uint8_t { all_keys, some_keys };

  /// A null pattern matches nothing. The patterns must be sealed, and outlive the matcher.
  Matcher(std::span<const Node* const> patterns, Mappings mappings);

  /// The positions of up to `most` patterns, rising. Valid until the next call.
  std::span<const std::size_t> find(const Node& value, std::size_t most);

 private:
  std::span<const Node* const> patterns_;
  Mappings mappings_;
  /// Each pattern is filed under its rarest scalar, which any value that matches it has too.
  std::unordered_map<std::uint64_t, std::vector<std::size_t>> by_scalar_;
  std::vector<std::size_t> without_scalars_;
  std::vector<std::size_t> found_;
};

}  // namespace lamina
