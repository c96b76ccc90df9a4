#pragma once

#include <string>
#include <string_view>

#include "read/regex.hpp"

namespace lamina::hiera {

/// A regular expression of Ruby's. Any thread may use it. Its failures point to `origin`.
class Pattern {
 public:
  Pattern(std::string_view source, const Origin& origin);

  [[nodiscard]] bool matches(std::string_view text, const Origin& origin) const;
  /// Ruby's `gsub(pattern, "")`.
  [[nodiscard]] std::string remove_from(std::string_view text, const Origin& origin) const {
    return regex_.remove_from(text, origin);
  }

  /// Plain text that every match starts with, at the start of a line. May be empty.
  [[nodiscard]] std::string_view start() const { return start_; }

 private:
  Regex regex_;
  std::string start_;
};

}  // namespace lamina::hiera
