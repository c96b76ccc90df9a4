#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace lamina {

/// A hash with one more part, whose order counts. Its high bits are the best mixed.
constexpr std::uint64_t mixed_hash(std::uint64_t hash, std::uint64_t part) {
  hash = (hash ^ (hash >> 29U)) * 0xBF58476D1CE4E5B9U;
  return (hash + part + 1) * 0x9E3779B97F4A7C15U;
}
inline std::uint64_t mixed_hash(std::uint64_t hash, std::string_view part) {
  return mixed_hash(hash, std::hash<std::string_view>{}(part));
}

}  // namespace lamina
