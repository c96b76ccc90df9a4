#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lamina {

/// Empty parts too, so there is always one.
std::vector<std::string_view> split(std::string_view text, char separator);

/// With each `part`, which is not empty, replaced.
std::string replaced(std::string_view text, std::string_view part, std::string_view replacement);

/// Part of what Python's `\w` matches. All that is not ASCII counts as a letter.
constexpr bool is_name_byte(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         (c & 0x80) != 0;
}

}  // namespace lamina
