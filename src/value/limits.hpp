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

// Values that are merged and then overridden leave no trace in the result, so they get bounds of their own.
inline constexpr std::size_t merged_values = 10'000'000;  ///< by one file's `<<` keys
inline constexpr std::size_t working_bytes = 768 * mebibyte;

}  // namespace lamina::limits
