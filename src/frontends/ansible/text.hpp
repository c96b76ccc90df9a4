#pragma once

#include <string_view>
#include <vector>

#include "value/origin.hpp"
#include "value/text.hpp"

// What the readers of ansible.cfg and of INI inventories share.
namespace lamina::ansible {

/// As Python's `strip`, which takes a no-break space too.
std::string_view strip(std::string_view text);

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
