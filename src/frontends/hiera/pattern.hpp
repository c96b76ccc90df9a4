#pragma once

#include <string>
#include <string_view>
#include <vector>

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

  /// Plain texts that every match holds. There may be none.
  [[nodiscard]] const std::vector<std::string>& plain_runs() const { return plain_runs_; }

 private:
  Regex regex_;
  std::vector<std::string> plain_runs_;
};

}  // namespace lamina::hiera
