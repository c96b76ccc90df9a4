#pragma once

#include <cstddef>

namespace lamina::limits {

inline constexpr std::size_t mebibyte = std::size_t{1} << 20;
inline constexpr std::size_t file_bytes = 64 * mebibyte;
inline constexpr std::size_t inventory_bytes = 1024 * mebibyte;
inline constexpr std::size_t nesting = 500;
inline constexpr std::size_t chain = 200;  ///< of includes, or of references
inline constexpr std::size_t values = 2'000'000;
inline constexpr std::size_t result_bytes = 256 * mebibyte;

}  // namespace lamina::limits
