#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "value/origin.hpp"

struct pcre2_real_code_8;

namespace lamina::hiera {

/// A regular expression of Ruby's. Any thread may use it. Its failures point to `origin`.
class Pattern {
 public:
  Pattern(std::string_view source, const Origin& origin);

  [[nodiscard]] bool matches(std::string_view text, const Origin& origin) const;
  /// Ruby's `gsub(pattern, "")`.
  [[nodiscard]] std::string remove_from(std::string_view text, const Origin& origin) const;

  /// Plain text that every match starts with, at the start of a line. May be empty.
  [[nodiscard]] std::string_view start() const { return start_; }

 private:
  std::shared_ptr<const pcre2_real_code_8> code_;
  std::string start_;
};

}  // namespace lamina::hiera
