#include "value/text_spans.hpp"

#include <algorithm>
#include <iterator>

namespace lamina {

TextSpans join_spans(TextSpans spans) {
  std::sort(spans.begin(), spans.end(), [](TextSpan a, TextSpan b) { return a.begin < b.begin; });
  std::size_t kept = 0;
  for (const TextSpan span : spans) {
    if (span.begin >= span.end) continue;
    if (kept > 0 && span.begin <= spans[kept - 1].end) {
      spans[kept - 1].end = std::max(spans[kept - 1].end, span.end);
    } else {
      spans[kept++] = span;
    }
  }
  spans.resize(kept);
  return spans;
}

std::string replace_spans(std::string_view text, TextSpans spans, std::string_view replacement) {
  std::string result;
  std::size_t done = 0;
  for (const TextSpan span : join_spans(std::move(spans))) {
    result.append(text.substr(done, span.begin - done)).append(replacement);
    done = span.end;
  }
  result.append(text.substr(done));
  return result;
}

void SoughtTexts::add(std::string_view text) {
  if (text.size() >= shortest_) texts_.emplace(text);
}

TextSpans SoughtTexts::find_in(std::string_view text) const {
  TextSpans spans;
  for (std::size_t at = 0; !texts_.empty() && at < text.size();) {
    const std::size_t size = size_at(text.substr(at));
    if (size > 0) spans.push_back({at, at + size});
    at += std::max<std::size_t>(size, 1);
  }
  return spans;
}

std::size_t SoughtTexts::size_at(std::string_view text) const {
  while (text.size() >= shortest_) {
    const auto next = texts_.upper_bound(text);
    if (next == texts_.begin()) break;
    // Any that starts the text also starts the nearest one before it.
    const std::string_view nearest = *std::prev(next);
    if (text.starts_with(nearest)) return nearest.size();
    text = text.substr(0, static_cast<std::size_t>(std::ranges::mismatch(text, nearest).in1 - text.begin()));
  }
  return 0;
}

}  // namespace lamina
