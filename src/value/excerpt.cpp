#include "value/excerpt.hpp"

#include <algorithm>

#include "value/utf8.hpp"

namespace lamina {
namespace {

constexpr std::size_t excerpt_characters = 100;
constexpr std::string_view excerpt_ellipsis = "...";

/// The part of a line that is shown.
TextSpan window_around(std::string_view line, std::size_t caret) {
  const bool is_early = step_back(line, caret, excerpt_characters * 3 / 4) == 0;
  const bool fits = step_forward(line, 0, excerpt_characters) == line.size();
  const std::size_t begin = is_early || fits ? 0 : step_back(line, caret, excerpt_characters / 2);
  return {begin, step_forward(line, begin, excerpt_characters)};
}

}  // namespace

Excerpt::Excerpt(std::string_view line, std::uint32_t column, const Mask& mask) {
  const std::size_t in_line = step_forward(line, 0, std::max(column, 1U) - 1);
  const TextSpan window = window_around(line, in_line);
  const auto to_window = [&](std::size_t at) {
    return std::clamp(at, window.begin, window.end) - window.begin;
  };
  TextSpans spans = mask(window.end);
  for (TextSpan& span : spans) span = {to_window(span.begin), to_window(span.end)};
  spans = join_spans(std::move(spans));

  // A caret inside a secret moves to its start, so that it gives away no length.
  const std::size_t caret = caret_ = in_line - window.begin;
  for (const TextSpan span : spans) {
    if (span.end <= caret) {
      caret_ = caret_ + hidden_text.size() - (span.end - span.begin);
    } else if (span.begin < caret) {
      caret_ -= caret - span.begin;
    }
  }
  const bool ends_hidden = !spans.empty() && spans.back().end == window.end - window.begin;
  text_ = replace_spans(window.of(line), std::move(spans), hidden_text);
  if (window.end < line.size() && !ends_hidden) text_ += excerpt_ellipsis;
  if (window.begin > 0) {
    text_.insert(0, excerpt_ellipsis);
    caret_ += excerpt_ellipsis.size();
  }
}

}  // namespace lamina
