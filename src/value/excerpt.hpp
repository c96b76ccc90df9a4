#pragma once

#include <functional>

#include "value/origin.hpp"
#include "value/text_spans.hpp"

namespace lamina {

inline constexpr std::string_view hidden_text = "<hidden>";

/// A source line that may be printed, its secrets being hidden. Only secrets/redactor.hpp makes one.
class Excerpt {
 public:
  Excerpt() = default;

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] std::size_t caret() const { return caret_; }  ///< a byte offset

 private:
  friend class Redactor;
  /// Gives what to hide of the line, and need not read past an offset in it.
  using Mask = std::function<TextSpans(std::size_t until)>;

  explicit Excerpt(std::string text) : text_(std::move(text)) {}
  /// Shortened around the column.
  Excerpt(std::string_view line, std::uint32_t column, const Mask& mask);

  std::string text_;
  std::size_t caret_ = 0;
};

}  // namespace lamina
