#include <algorithm>

#include "secrets/line_judge.hpp"
#include "secrets/redactor.hpp"
#include "value/utf8.hpp"

namespace lamina {
namespace {

constexpr std::size_t excerpt_characters = 100;
/// The rest of a longer chain, of includes or of references, is shown without its lines.
constexpr std::size_t most_excerpts_in_diagnostic = 20;
constexpr std::string_view ellipsis = "...";

/// The part of a line that is shown.
TextSpan window_around(std::string_view line, std::size_t caret) {
  const bool is_early = step_back(line, caret, excerpt_characters * 3 / 4) == 0;
  const bool fits = step_forward(line, 0, excerpt_characters) == line.size();
  const std::size_t begin = is_early || fits ? 0 : step_back(line, caret, excerpt_characters / 2);
  return {begin, step_forward(line, begin, excerpt_characters)};
}

/// A place's line, shortened around its caret, and where the caret then is.
std::pair<std::string, std::size_t> excerpt_of(const Place& place, LineJudge& judge, bool hides) {
  if (place.origin.line == 0 || !judge.spend(0)) return {};
  const Source& source = *place.source;
  const std::string_view line = source.line(place.origin.line);
  const std::size_t start = line.empty() ? 0 : line.data() - source.text.data();
  judge.spend(line.empty() ? source.text.size() : start + line.size());
  if (line.empty()) return {};

  const std::size_t caret = step_forward(line, 0, std::max(place.origin.column, 1U) - 1);
  const TextSpan window = window_around(line, caret);
  std::vector<TextSpan> spans;
  if (hides)
    spans = judge.mask(source, {start, start + line.size()}, place.origin.line, start + window.end,
                       place.holds_no_data);
  const auto to_window = [&](std::size_t offset) {
    return std::clamp(offset, start + window.begin, start + window.end) - start - window.begin;
  };
  for (TextSpan& span : spans) span = {to_window(span.begin), to_window(span.end)};
  spans = join_spans(std::move(spans));

  // A caret inside a secret moves to its start, so that it gives away no length.
  const std::size_t caret_in_window = caret - window.begin;
  std::size_t shown_caret = caret_in_window;
  for (const TextSpan span : spans) {
    if (span.end <= caret_in_window) {
      shown_caret = shown_caret + hidden_text.size() - (span.end - span.begin);
    } else if (span.begin < caret_in_window) {
      shown_caret -= caret_in_window - span.begin;
    }
  }
  const bool ends_hidden = !spans.empty() && spans.back().end == window.end - window.begin;
  std::string text = hide_spans(line.substr(window.begin, window.end - window.begin), std::move(spans));
  if (window.end < line.size() && !ends_hidden) text += ellipsis;
  if (window.begin > 0) {
    text.insert(0, ellipsis);
    shown_caret += ellipsis.size();
  }
  return {std::move(text), shown_caret};
}

}  // namespace

Diagnostic Redactor::with_lines(Diagnostic diagnostic, LineJudge& judge, bool hides) {
  std::erase_if(diagnostic.places, [](const Place& place) { return place.source == nullptr; });
  for (Place& place :
       std::span(diagnostic.places).first(std::min(diagnostic.places.size(), most_excerpts_in_diagnostic))) {
    auto [text, caret] = excerpt_of(place, judge, hides);
    place.excerpt = Excerpt(std::move(text), caret);
  }
  return diagnostic;
}

Diagnostic Redactor::quote(Diagnostic diagnostic) const {
  return with_lines(std::move(diagnostic), *lines_, !hides_nothing());
}

std::vector<Diagnostic> Redactor::quote_unloaded(const Failure& failure, const Inputs& inputs, bool show) {
  LineJudge judge(inputs);
  std::vector<Diagnostic> errors = failure.diagnostics;
  for (Diagnostic& error : errors) error = with_lines(std::move(error), judge, !show);
  return errors;
}

Excerpt Redactor::quote_line(const Source& source, std::string_view line) const {
  const std::size_t start = line.data() - source.text.data();
  std::vector<TextSpan> spans;
  if (!hides_nothing() && !lines_->has_no_secret(source))
    spans = lines_->mask(source, {start, start + line.size()}, origin_at(source, start).line,
                         start + line.size());
  for (TextSpan& span : spans) span = {span.begin - start, span.end - start};
  return {hide_spans(line, std::move(spans)), 0};
}

bool Redactor::may_quote(const Place& place, std::string_view scalar) const {
  // A reader may have given the scalar another spelling, as Helm's does.
  return hides_nothing() || lines_->is_open(*place.source, scalar) ||
         (lines_->is_open(*place.source, place.origin.line) && find_secrets(scalar).empty());
}

bool Redactor::may_be_secret(const Place& place) const {
  return !hides_nothing() && !lines_->is_open(*place.source, place.origin.line);
}

}  // namespace lamina
