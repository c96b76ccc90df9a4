#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

#include "write/buffer.hpp"

namespace lamina {

/// Whether the text is UTF-8 that YAML readers and terminals take as it is. Of the control characters,
/// only those in `allowed` pass.
bool is_printable(std::string_view text, std::string_view allowed = {});

/// With escapes that YAML and JSON have in common. A byte that is not UTF-8 becomes U+FFFD.
void put_double_quoted(Buffer& out, std::string_view text);

/// Which bytes are special besides those that are not printable ASCII.
enum class Within : std::uint8_t { nothing, single_quotes, double_quotes };

/// Copies the text, and says whether it is free of special bytes. Nearly all text is, and is short, so
/// this looks at eight bytes at once and is quicker than a call to memcpy alone.
template <Within within>
[[gnu::always_inline]] inline bool copy_ordinary(char* to, std::string_view text) {
  constexpr std::uint64_t ones = 0x0101010101010101U;
  std::uint64_t special = 0;  // in the top bit of each byte
  const auto inspect = [&](std::uint64_t word) {
    special |= (word - ones * ' ') | (word + ones) | word;
    if constexpr (within == Within::single_quotes) special |= (word ^ (ones * '\'')) - ones;
    if constexpr (within == Within::double_quotes) {
      special |= ((word ^ (ones * '"')) - ones) | ((word ^ (ones * '\\')) - ones);
    }
  };
  const auto copy = [&]<typename Word>(std::size_t offset, Word word) -> std::uint64_t {
    std::memcpy(&word, text.data() + offset, sizeof word);
    std::memcpy(to + offset, &word, sizeof word);
    return word;
  };

  // The pieces overlap, so that none reads past the end.
  const std::size_t size = text.size();
  if (size >= 8) {
    for (std::size_t offset = 0; offset < size - 8; offset += 8) inspect(copy(offset, std::uint64_t{}));
    inspect(copy(size - 8, std::uint64_t{}));
  } else if (size >= 4) {
    inspect(copy(0, std::uint32_t{}) | copy(size - 4, std::uint32_t{}) << 32U);
  } else if (size > 0) {
    inspect(copy(0, std::uint8_t{}) | copy(size / 2, std::uint8_t{}) << 8U |
            copy(size - 1, std::uint8_t{}) << 16U | (ones * ' ') << 24U);
  }
  return (special & (ones * 0x80)) == 0;
}

/// Writes the text in quotes into room, and returns the end; or null if the text has special bytes.
template <Within quotes>
[[gnu::always_inline]] inline char* copy_quoted(char* to, std::string_view text) {
  to[0] = to[text.size() + 1] = quotes == Within::single_quotes ? '\'' : '"';
  return copy_ordinary<quotes>(to + 1, text) ? to + text.size() + 2 : nullptr;
}

}  // namespace lamina
