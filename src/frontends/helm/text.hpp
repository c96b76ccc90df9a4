#pragma once

#include <cctype>
#include <string>
#include <string_view>

#include "value/text.hpp"

namespace lamina::helm {

inline std::string_view trimmed(std::string_view text, std::string_view spare = " \t\r\n") {
  const std::size_t first = text.find_first_not_of(spare);
  return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(spare) + 1 - first);
}

inline std::string in_lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return lower;
}

}  // namespace lamina::helm
