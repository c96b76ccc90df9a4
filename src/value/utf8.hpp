#pragma once

#include <optional>
#include <string_view>

namespace lamina {

/// Any byte of a character but its first.
constexpr bool continues_character(char byte) { return (byte & 0xC0) == 0x80; }

std::size_t count_characters(std::string_view text);

/// The offset that lies so many characters after or before `at`, or else the text's end or start.
std::size_t step_forward(std::string_view text, std::size_t at, std::size_t characters);
std::size_t step_back(std::string_view text, std::size_t at, std::size_t characters);

struct Character {
  std::optional<unsigned> code;  ///< none for a byte that is not UTF-8
  std::size_t bytes;
};
Character first_character_beyond_ascii(std::string_view text);
/// Of a text that is not empty.
inline Character first_character(std::string_view text) {
  const unsigned first = static_cast<unsigned char>(text.front());
  return first < 0x80 ? Character{first, 1} : first_character_beyond_ascii(text);
}

}  // namespace lamina
