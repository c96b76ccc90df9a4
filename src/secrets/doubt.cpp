#include "secrets/doubt.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

namespace lamina {
namespace {

constexpr std::size_t longest_doubted_key = 128;
constexpr std::string_view small_letters = "abcdefghijklmnopqrstuvwxyz";

bool is_blank_character(char c) { return c == ' ' || c == '\t'; }

std::size_t indentation_of(std::string_view line) {
  std::size_t width = 0;
  for (std::size_t at = 0; at < line.size() && (is_blank_character(line[at]) || line[at] == '-'); ++at) {
    width += line[at] == '\t' ? 8 : 1;
  }
  return width;
}

/// Whether any word before a colon or `=` is a secret key, or the line has the tag or opens a private key.
bool starts_secret(std::string_view line, const std::function<bool(std::string_view)>& is_secret_key) {
  if (line.find("!secret") != std::string_view::npos || is_secret_name(line)) return true;
  for (std::size_t end = line.find_first_of(":="); end != std::string_view::npos;
       end = line.find_first_of(":=", end + 1)) {
    std::string_view before = line.substr(0, end).substr(end - std::min(end, longest_doubted_key));
    before = before.substr(0, before.find_last_not_of("\"' ") + 1);
    if (is_secret_key(before.substr(before.find_last_of(" \t{[,\"'") + 1))) return true;
  }
  return false;
}

/// Judges by the less indented lines above. The line just above counts too if this one has no key, since
/// the indentation may be the very mistake.
bool is_below_secret(std::string_view above, std::string_view line, bool has_key,
                     const std::function<bool(std::string_view)>& is_secret_key) {
  std::size_t indentation = indentation_of(line);
  bool is_nearest = !has_key;
  while (!above.empty() && (indentation > 0 || is_nearest)) {
    above.remove_suffix(1);
    const std::size_t start = above.find_last_of("\r\n") + 1;
    const std::string_view other = above.substr(start);
    above = above.substr(0, start);
    const std::size_t first = other.find_first_not_of(" \t");
    if (first == std::string_view::npos || other[first] == '#' || other.substr(first).starts_with("{%"))
      continue;
    if (!std::exchange(is_nearest, false) && indentation_of(other) >= indentation) continue;
    if (starts_secret(other, is_secret_key)) return true;
    indentation = std::min(indentation, indentation_of(other));
  }
  return false;
}

class DoubtfulLine {
 public:
  DoubtfulLine(std::string_view line, const std::function<bool(std::string_view)>& is_secret_key)
      : line_(line), is_secret_key_(is_secret_key) {
    while (at_ < line_.size() && (is_blank_character(line_[at_]) || is_marker(at_))) ++at_;
  }

  [[nodiscard]] bool has_key() const { return key_end().has_value(); }

  std::vector<TextSpan> hide_all() {
    hide_to(line_.size());
    return std::move(spans_);
  }

  std::vector<TextSpan> hide_values() {
    if (line_.starts_with("<<<<<<<") || line_ == "=======" || line_.starts_with(">>>>>>>") || line_ == "---")
      return {};
    while (at_ < line_.size()) step();
    return std::move(spans_);
  }

 private:
  [[nodiscard]] std::string_view rest() const { return line_.substr(at_); }
  [[nodiscard]] bool ends_word(std::size_t at) const {
    return at >= line_.size() || is_blank_character(line_[at]);
  }
  [[nodiscard]] bool is_marker(std::size_t at) const {
    return (line_[at] == '-' || line_[at] == '?') && ends_word(at + 1);
  }
  [[nodiscard]] std::size_t find(std::string_view any_of, std::size_t from) const {
    return std::min(line_.find_first_of(any_of, from), line_.size());
  }

  void hide_to(std::size_t end) {
    spans_.push_back({at_, end});
    at_ = end;
  }

  /// The colon of a key that starts here: one word, quoted or not.
  [[nodiscard]] std::optional<std::size_t> key_end() const {
    const std::string_view text = rest().substr(0, longest_doubted_key);
    const bool quoted = text.starts_with('"') || text.starts_with('\'');
    std::size_t end = text.find_first_of(" \t\"'=@{}[],#", quoted ? 1 : 0);
    if (quoted) {
      if (end == std::string_view::npos || text[end] != text[0]) return std::nullopt;
      end += 2;
    }
    const std::string_view word = text.substr(0, end);
    if (word.size() < 2 || !word.ends_with(':') || (!quoted && !ends_word(at_ + word.size())))
      return std::nullopt;
    return at_ + word.size() - 1;
  }

  void step() {
    const char c = line_[at_];
    if (is_blank_character(c)) {
      ++at_;
    } else if (const auto colon = may_be_key_ ? key_end() : std::nullopt) {
      const bool is_secret = starts_secret(line_.substr(at_, *colon + 1 - at_), is_secret_key_);
      at_ = std::min(line_.find_first_not_of(" \t", *colon + 1), line_.size());
      may_be_key_ = false;
      if (is_secret) hide_to(line_.size());
    } else if (rest().starts_with("{{") || rest().starts_with("{%")) {
      jinja();
    } else if (c == '[' || c == '{' || (depth_ > 0 && (c == ',' || c == ']' || c == '}'))) {
      bracket(c);
    } else if (!tag()) {
      value();
    }
  }

  void bracket(char c) {
    if (c != ',') depth_ += c == '[' || c == '{' ? 1 : -1;
    may_be_key_ = true;
    ++at_;
  }

  /// Its names are code, but its strings and numbers may be data, and stray braces may hold anything.
  void jinja() {
    const std::size_t close = line_.find(line_[at_ + 1] == '%' ? "%}" : "}}", at_ + 2);
    at_ = std::min(line_.find_first_not_of("- ", at_ + 2), line_.size());
    may_be_key_ = false;
    const std::string_view code = line_.substr(at_, close - at_);
    if (close == std::string_view::npos || code.find_first_of("{:!") < code.find_first_of("\"'") ||
        starts_secret(code, is_secret_key_)) {
      hide_to(line_.size());
      return;
    }
    const std::size_t data = code.find_first_of("\"'0123456789");
    if (data != std::string_view::npos) {
      spans_.push_back(
          {at_ + (code.substr(0, data).find_last_of(" ([=") + 1), at_ + code.find_last_not_of(" -") + 1});
    }
    at_ = close + 2;
  }

  bool tag() {
    static constexpr auto naming = std::to_array<std::string_view>({"!include", "!text", "!ref"});
    static constexpr auto steering = std::to_array<std::string_view>(
        {"!retain", "!append", "!prepend", "!omit", "!delete", "!format", "!required", "!secret", "|", ">"});
    const std::size_t end = find(" \t,]}", at_);
    const std::string_view word = line_.substr(at_, end - at_);
    const bool names = std::find(naming.begin(), naming.end(), word) != naming.end();
    if (!names && std::find(steering.begin(), steering.end(), word) == steering.end()) return false;
    at_ = std::min(end + (ends_word(end) ? 1 : 0), line_.size());
    if (names) at_ = find(" \t", at_);
    if (word == "!secret") hide_to(line_.size());
    return true;
  }

  void value() {
    may_be_key_ = false;
    const char first = line_[at_];
    if (first == '"' || first == '\'') {
      // A stray quote may be the mistake, so only a string that is followed by punctuation ends early.
      const std::size_t close = find({&first, 1}, ++at_);
      const bool ends = close + 1 == line_.size() || (depth_ > 0 && find(",]}", close) == close + 1);
      hide_to(ends ? close : line_.size());
      if (ends) ++at_;
      return;
    }
    const std::size_t end = depth_ > 0 ? find(",]}", at_) : line_.size();
    if (is_usual_mistake(line_.substr(at_, end - at_))) {
      at_ = end;
    } else {
      // What follows a secret assignment's comma may be more of its value.
      hide_to(starts_secret(line_.substr(at_, end - at_), is_secret_key_) ? line_.size() : end);
    }
  }

  /// A bare glob such as `*.pyc` or `*/cache`, the loopback address, or a lone sign.
  static bool is_usual_mistake(std::string_view value) {
    const std::size_t name = value.find_first_not_of("*./");
    const bool is_glob =
        value.starts_with('*') && name >= 2 &&
        value.find_first_not_of(std::string(small_letters) + "*./_-~") == std::string_view::npos;
    return is_glob || value == "::1" || value.find_first_not_of("*%@`:,[]{} ") == std::string_view::npos;
  }

  std::string_view line_;
  const std::function<bool(std::string_view)>& is_secret_key_;
  std::size_t at_ = 0;
  int depth_ = 0;
  bool may_be_key_ = true;
  std::vector<TextSpan> spans_;
};

}  // namespace

std::vector<TextSpan> hide_in_doubt(std::string_view text, TextSpan line, bool all_secret,
                                    const std::function<bool(std::string_view)>& is_secret_key) {
  const std::string_view content = text.substr(line.begin, line.end - line.begin);
  DoubtfulLine doubtful(content, is_secret_key);
  const bool is_secret =
      all_secret || is_below_secret(text.substr(0, line.begin), content, doubtful.has_key(), is_secret_key);
  std::vector<TextSpan> spans = is_secret ? doubtful.hide_all() : doubtful.hide_values();
  for (TextSpan& span : spans) span = {line.begin + span.begin, line.begin + span.end};
  return spans;
}

}  // namespace lamina
