#pragma once

#include <map>
#include <string_view>

#include "value/node.hpp"
#include "value/text_spans.hpp"

namespace lamina {

/// What a diff hides of one host's changes. The same text under another key, or inside a longer string, is
/// the same secret.
class HiddenScalars {
 public:
  explicit HiddenScalars(Arena& arena) : arena_(arena) {}

  void add(const Node& value, const Node& shown);
  /// It is `shown` itself if that shows none of them.
  [[nodiscard]] const Node* hide_in(const Node& value, const Node& shown) const;

 private:
  void add_secret(std::string_view text);
  [[nodiscard]] const Node* hide_scalar(const Node& value, const Node& shown) const;

  Arena& arena_;
  std::map<std::string_view, std::string_view> shown_texts_;  ///< by the true texts
  SoughtTexts sought_in_strings_;
};

}  // namespace lamina
