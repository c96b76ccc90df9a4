#include "secrets/line_mask.hpp"

#include <algorithm>

#include "secrets/rules.hpp"
#include "value/failure.hpp"

namespace lamina {
namespace {

// clang-format off
const secret_rules::Pattern line_start = R"(\G(?:(?:<{7}|>{7})[ ].*|={7}$|---|%YAML[ ][\d.]+|[ \t]|[-?](?=\s|$))*+)";
const secret_rules::Pattern key_word = R"(\G(?|"([^"\\]{0,200}+)["][ ]?:|'([^']{0,200}+)'[ ]?:|([^\s"'=@{}\[\],\#!&*][^\s"'=@{}\[\],\#]{0,200}):(?=\s|$)))";
const secret_rules::Pattern key_words = R"(\G([^\s"'{}\[\],\#!&*][^{}\[\],\#]{0,200}?)[ ]*:(?=\s|$))";
const secret_rules::Pattern own_tag = R"(\G(?:!(?:include|text|secret:text|ref)[ ]++(?:\[[\w./*, "'-]*+\]|[^\s,\]}]*+)|!required[ ]"[^"]*+"(?=[ ]*(?:[,\]}]|$))
  |(?:!(?:include|retain|append|prepend|omit|delete|format|required|secret|vault|unsafe|merge:\w+|![a-z]+)|[|>][+-]?\d?)(?=[\s,\]}]|$)))";
const secret_rules::Pattern other_tag = R"(\G(?:![A-Za-z][a-z_:/.-]*+(?=\s|$)|&[\w-]++(?=[ ]+[^\s\#])))";
const secret_rules::Pattern alias_name = R"(\G(?:\*[\w-]++(?:[ ]:)?|&[\w-]++$))";
const secret_rules::Pattern closed_string = R"(\G(?:<QUOTED>)(?=[ ]*(?:[,\]}]|[ ]\#|$)))";
const secret_rules::Pattern opens_text = R"((?:^|\s)[|>][+\d-]*+\s*+(?:\#|$)|:[ ]+(?:"[^"]*+|'[^']*+)$)";
const secret_rules::Pattern any_key = R"((?<![^\s"'{\[,])([^\s"'{\[,=]{1,200})["']?[ ]?[:=])";
// clang-format on

std::size_t indentation_of(std::string_view line) {
  const std::string_view margin = line.substr(0, line.find_first_not_of(" \t-"));
  return margin.size() + 7 * static_cast<std::size_t>(std::ranges::count(margin, '\t'));
}

class LineMask {
 public:
  LineMask(std::string_view line, const LineFacts& facts) : line_(line), facts_(facts) {}

  std::vector<TextSpan> run(std::string_view above, std::size_t until) {
    take(line_start);
    const std::size_t start = at_;
    const bool has_key = take(key_word);
    at_ = start;
    // An option's key stands just before its value.
    is_after_secret_ = !above.ends_with('\n') && !above.ends_with('\r') && has_secret_key(above);
    if (!facts_.is_loaded && is_in_secret_text(above, has_key)) hide_to(line_.size());
    while (at_ < std::min(line_.size(), until)) step();
    return std::move(spans_);
  }

 private:
  bool take(const secret_rules::Pattern& pattern) {
    if (!pattern.search(line_, at_, found_)) return false;
    at_ += found_[0].size();
    return true;
  }

  void hide_to(std::size_t end) { spans_.push_back({std::exchange(at_, end), end}); }

  bool has_secret_key(std::string_view line) {
    for (std::size_t at = 0; any_key.search(line, at, found_);) {
      if (facts_.is_secret_key(found_[1])) return true;
      at = static_cast<std::size_t>(found_[0].data() - line.data()) + found_[0].size();
    }
    return line.find("!secret") != std::string_view::npos;
  }

  /// Below a secret key or in a long string, what looks like a key may be data. The less indented lines above
  /// tell, and so does the nearest if this one has no key, since the indentation may be the very mistake.
  bool is_in_secret_text(std::string_view above, bool has_key) {
    std::size_t indentation = indentation_of(line_);
    bool is_nearest = !has_key;
    while (!above.empty() && (indentation > 0 || is_nearest)) {
      above.remove_suffix(1);
      const std::string_view other = above.substr(above.find_last_of("\r\n") + 1);
      above.remove_suffix(other.size());
      const std::string_view code = other.substr(std::min(other.find_first_not_of(" \t"), other.size()));
      if (code.empty() || code.starts_with('#') || code.starts_with("{%")) continue;
      const bool is_parent = indentation_of(other) < indentation;
      if (!std::exchange(is_nearest, false) && !is_parent) continue;
      if (has_secret_key(code) || (is_parent && opens_text.matches(code))) return true;
      indentation = std::min(indentation, indentation_of(other));
    }
    return false;
  }

  void step() {
    const char c = line_[at_];
    const bool is_in_doubt = is_after_secret_ && !facts_.is_loaded;
    if (c == ' ' || c == '\t') {
      ++at_;
    } else if (take(own_tag)) {
      is_after_secret_ |= found_[0] == "!secret";
    } else if (is_in_doubt) {
      hide_to(line_.size());
    } else if (c == '#') {
      comment();
    } else if (may_be_key_ && (take(key_word) || (facts_.is_loaded && take(key_words)))) {
      is_after_secret_ |= facts_.is_secret_key(found_[1]);
      may_be_key_ = false;
    } else if (!line_.substr(at_).starts_with("{{") && !line_.substr(at_).starts_with("{%") &&
               std::string_view(depth_ > 0 || (may_be_key_ && line_.substr(at_ + 1).size() < 2) ? "[{,]}"
                                                                                                : "[{")
                       .find(c) != std::string_view::npos) {
      if (c != ',') depth_ += c == '[' || c == '{' ? 1 : -1;
      may_be_key_ = true;
      ++at_;
    } else if (!take(other_tag) &&
               !(facts_.is_loaded && (c == '*' || !is_after_secret_) && take(alias_name))) {
      scalar();
    }
  }

  /// It may hold an old value.
  void comment() {
    const std::string_view remark = line_.substr(at_);
    at_ = std::min(line_.find_first_not_of("# ", at_), line_.size());
    if (has_open_scalar_ && spans_.empty() && !is_after_secret_ && judge_name(remark) <= Secrecy::maybe &&
        find_secrets(remark).empty())
      at_ = line_.size();
    hide_to(line_.size());
  }

  void scalar() {
    may_be_key_ = false;
    const std::size_t begin = at_;
    const bool is_quoted = take(closed_string);
    // A stray quote or a template may be the mistake, so nothing tells where those end.
    const bool is_plain = std::string_view("\"'{").find(line_[begin]) == std::string_view::npos;
    if (!is_quoted) {
      const std::string_view rest = line_.substr(begin);
      std::string_view text =
          is_plain ? rest.substr(0, depth_ > 0 ? rest.find_first_of(",]}", 1) : rest.size()) : rest;
      if (is_plain) text = text.substr(0, text.find(" #"));
      at_ += text.find_last_not_of(" \t") + 1;
    }
    const std::size_t inner = begin + (is_quoted ? 1 : 0);
    const std::string_view text = line_.substr(inner, at_ - inner - (is_quoted ? 1 : 0));
    if (facts_.is_open(text)) {
      has_open_scalar_ = true;
      for (const TextSpan span : find_secrets(text)) spans_.push_back({inner + span.begin, inner + span.end});
    } else {
      spans_.push_back({begin, at_});
    }
    // What follows a secret assignment's comma may be more of its value.
    if (!facts_.is_loaded && !is_quoted && has_secret_key(text)) hide_to(line_.size());
  }

  std::string_view line_;
  const LineFacts& facts_;
  std::size_t at_ = 0;
  int depth_ = 0;
  bool may_be_key_ = true;
  bool is_after_secret_ = false;
  bool has_open_scalar_ = false;
  std::vector<std::string_view> found_;
  std::vector<TextSpan> spans_;
};

}  // namespace

std::vector<TextSpan> mask_line(std::string_view text, TextSpan line, std::size_t until,
                                const LineFacts& facts) {
  try {
    std::vector<TextSpan> spans = LineMask(text.substr(line.begin, line.end - line.begin), facts)
                                      .run(text.substr(0, line.begin), until - std::min(until, line.begin));
    for (TextSpan& span : spans) span = {line.begin + span.begin, line.begin + span.end};
    return join_spans(std::move(spans));
  } catch (const Failure&) {
    return {line};  // It is too much for a pattern.
  }
}

}  // namespace lamina
