#pragma once

#include <cctype>
#include <string>
#include <string_view>
#include <vector>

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

inline std::vector<std::string_view> split(std::string_view text, std::string_view separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos;) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + separator.size());
  }
  parts.push_back(text);
  return parts;
}

}  // namespace lamina::helm
