#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace lamina {

/// Bytes of some text, from `begin` up to `end`.
struct TextSpan {
  std::size_t begin = 0;
  std::size_t end = 0;

  bool operator==(const TextSpan&) const = default;
  [[nodiscard]] std::string_view of(std::string_view text) const { return text.substr(begin, end - begin); }
};
using TextSpans = std::vector<TextSpan>;

/// `part` must be a view into `text`.
inline TextSpan span_in(std::string_view text, std::string_view part) {
  const auto begin = static_cast<std::size_t>(part.data() - text.data());
  return {begin, begin + part.size()};
}

/// In order, with those that touch joined and empty ones dropped.
TextSpans join_spans(TextSpans spans);
std::string replace_spans(std::string_view text, TextSpans spans, std::string_view replacement);

/// Many texts to look for at once.
class SoughtTexts {
 public:
  /// Texts under `shortest` bytes are passed over, since they would be found by chance.
  explicit SoughtTexts(std::size_t shortest) : shortest_(shortest) {}
  SoughtTexts() = default;

  void add(std::string_view text);
  [[nodiscard]] TextSpans find_in(std::string_view text) const;

 private:
  /// The size of the longest one that starts the text, or 0.
  [[nodiscard]] std::size_t size_at(std::string_view text) const;

  std::size_t shortest_ = 6;
  std::set<std::string, std::less<>> texts_;
};

}  // namespace lamina
