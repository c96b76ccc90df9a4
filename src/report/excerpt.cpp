#include "report/excerpt.hpp"

#include <algorithm>

#include "read/encoding.hpp"
#include "secrets/line_secrets.hpp"
#include "secrets/outline.hpp"

namespace lamina {
namespace {

constexpr std::size_t excerpt_characters = 100;
constexpr std::string_view ellipsis = "...";

std::size_t step_forward(std::string_view text, std::size_t at, std::size_t characters) {
  for (; characters > 0 && at < text.size(); --characters) {
    ++at;
    for (int more = 0; more < 3 && at < text.size() && continues_character(text[at]); ++more) ++at;
  }
  return at;
}

std::size_t step_back(std::string_view text, std::size_t at, std::size_t characters) {
  for (; characters > 0 && at > 0; --characters) {
    --at;
    for (int more = 0; more < 3 && at > 0 && continues_character(text[at]); ++more) --at;
  }
  return at;
}

/// The part of a line that is shown.
TextSpan window_around(std::string_view line, std::size_t caret) {
  const bool is_early = step_back(line, caret, excerpt_characters * 3 / 4) == 0;
  const bool fits = step_forward(line, 0, excerpt_characters) == line.size();
  const std::size_t begin = is_early || fits ? 0 : step_back(line, caret, excerpt_characters / 2);
  return {begin, step_forward(line, begin, excerpt_characters)};
}

}  // namespace

std::string masked_line(const Source& source, std::string_view line, const Secrets& secrets) {
  const std::size_t start = line.data() - source.text.data();
  const TextSpan whole{start, start + line.size()};
  std::vector<TextSpan> spans = find_line_secrets(source, whole, whole, {}, secrets);
  for (TextSpan& span : spans)
    span = {std::max(span.begin, start) - start, std::min(span.end, whole.end) - start};
  return hide_spans(line, join_spans(std::move(spans)));
}

Place with_excerpt(const Place& place, const Diagnostic& diagnostic, const Secrets& secrets) {
  Place quoted = place;
  if (place.source == nullptr || place.origin.line == 0 || !secrets.outlines().spend(0)) return quoted;
  const Source& source = *place.source;
  const std::string_view line = source.line(place.origin.line);
  const std::size_t start = line.empty() ? 0 : line.data() - source.text.data();
  secrets.outlines().spend(line.empty() ? source.text.size() : start + line.size());
  if (line.empty()) return quoted;

  const std::size_t caret = step_forward(line, 0, std::max(place.origin.column, 1U) - 1);
  const TextSpan window = window_around(line, caret);
  std::vector<TextSpan> spans = find_line_secrets(
      source, {start, start + line.size()}, {start + window.begin, start + window.end}, diagnostic, secrets);
  const auto to_window = [&](std::size_t offset) {
    return std::clamp(offset, start + window.begin, start + window.end) - start - window.begin;
  };
  for (TextSpan& span : spans) span = {to_window(span.begin), to_window(span.end)};
  spans = join_spans(std::move(spans));

  // A caret inside a secret moves to its start, so that it gives away no length.
  const std::size_t caret_in_window = caret - window.begin;
  quoted.caret = caret_in_window;
  for (const TextSpan span : spans) {
    if (span.end <= caret_in_window) {
      quoted.caret = quoted.caret + hidden_text.size() - (span.end - span.begin);
    } else if (span.begin < caret_in_window) {
      quoted.caret -= caret_in_window - span.begin;
    }
  }
  const bool ends_hidden = !spans.empty() && spans.back().end == window.end - window.begin;
  quoted.excerpt = hide_spans(line.substr(window.begin, window.end - window.begin), std::move(spans));
  if (window.end < line.size() && !ends_hidden) quoted.excerpt += ellipsis;
  if (window.begin > 0) {
    quoted.excerpt.insert(0, ellipsis);
    quoted.caret += ellipsis.size();
  }
  return quoted;
}

}  // namespace lamina
