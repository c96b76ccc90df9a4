#pragma once

#include <optional>
#include <string>

#include "read/regex.hpp"
#include "value/memo.hpp"
#include "value/node.hpp"

namespace lamina::salt {

/// `os:debian`, as Salt's `subdict_match` reads it: any delimiter may be the one that ends the grain's name.
/// Any thread may use it.
class GrainPattern {
 public:
  GrainPattern(std::string_view text, char delimiter, bool is_regex, const Origin& origin)
      : text_(text), delimiter_(delimiter), is_regex_(is_regex), origin_(origin) {}

  [[nodiscard]] bool matches(const Node& grains) const { return in_data(grains, text_, delimiter_); }
  /// The top-level grain that it asks for.
  [[nodiscard]] std::string grain() const { return text_.substr(0, text_.find(delimiter_)); }

 private:
  [[nodiscard]] bool in_data(const Node& data, std::string_view pattern, char delimiter) const;
  [[nodiscard]] bool in_mapping(const Node& mapping, std::string_view pattern) const;
  [[nodiscard]] bool fits(const Node& value, std::string_view pattern) const;

  std::string text_;
  char delimiter_;
  bool is_regex_;
  Origin origin_;
  mutable Memo<std::optional<Regex>> regexes_;
};

}  // namespace lamina::salt
