#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace lamina {

/// Empty parts too, so there is always one.
std::vector<std::string_view> split(std::string_view text, char separator);

/// The parts that are not empty.
std::vector<std::string> split_at(std::string_view text, std::string_view separators);
inline std::vector<std::string> split_words(std::string_view text) { return split_at(text, " \t\r\n\f\v"); }

/// Less these characters at either end.
std::string_view trimmed(std::string_view text, std::string_view spare = " \t\r\n");

/// Only ASCII letters change, whatever the locale.
std::string in_lower_case(std::string_view text);

/// Without their ends. A final newline starts no other line.
std::vector<std::string_view> lines_of(std::string_view text);

/// With each `part`, which is not empty, replaced.
std::string replaced(std::string_view text, std::string_view part, std::string_view replacement);

/// Part of what Python's `\w` matches. All that is not ASCII counts as a letter.
constexpr bool is_name_byte(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         (c & 0x80) != 0;
}

}  // namespace lamina
