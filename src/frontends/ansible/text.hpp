#pragma once

#include <string_view>
#include <vector>

#include "value/origin.hpp"

// What the readers of ansible.cfg and of INI inventories share.
namespace lamina::ansible {

/// As Python's `strip`, which takes a no-break space too.
std::string_view strip(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
/// As Python's `splitext`: `.yml` for `a.yml`, and nothing for `a` or `.a`.
std::string_view extension_of(std::string_view path);

/// Part of what `\w` matches. All that is not ASCII counts as a letter.
constexpr bool is_word_byte(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
         (c & 0x80) != 0;
}

/// A line that is neither blank nor a comment.
struct Line {
  std::string_view text;  ///< stripped
  Origin origin;          ///< of that text

  /// Of a part of `text`.
  [[nodiscard]] Origin origin_of(std::string_view part) const;
};

/// Fails at a line that is not UTF-8. A comment may be in any encoding.
std::vector<Line> content_lines(const Source& source);

}  // namespace lamina::ansible
