#include "secrets/line_mask.hpp"

#include <algorithm>

#include "value/failure.hpp"

namespace lamina {
namespace {

// clang-format off
const SecretPattern line_start = R"(\G(?:(?:<{7}|>{7})[ ].*|={7}$|---|%YAML[ ][\d.]+|[ \t]|[-?](?=\s|$))*+)";
const SecretPattern key_word = R"(\G(?|"([^"\\]{0,200}+)["][ ]?:|'([^']{0,200}+)'[ ]?:|([^\s"'=@{}\[\],\#!&*][^\s"'=@{}\[\],\#]{0,200}):(?=\s|$)))";
const SecretPattern key_words = R"(\G([^\s"'{}\[\],\#!&*][^{}\[\],\#]{0,200}?)[ ]*:(?=\s|$))";
const SecretPattern own_tag = R"(\G(?:!(?:include|text|secret:text|ref)[ ]++(?:\[[\w./*, "'-]*+\]|[^\s,\]}]*+)|!required[ ]"[^"]*+"(?=[ ]*(?:[,\]}]|$))
  |(?:!(?:include|retain|append|prepend|omit|delete|format|required|secret|vault|unsafe|merge:\w+|![a-z]+)|[|>][+-]?\d?)(?=[\s,\]}]|$)))";
const SecretPattern other_tag = R"(\G(?:![A-Za-z][a-z_:/.-]*+(?=\s|$)|&[\w-]++(?=[ ]+[^\s\#])))";
const SecretPattern alias_name = R"(\G(?:\*[\w-]++(?:[ ]:)?|&[\w-]++$))";
const SecretPattern opening = R"(\G(?:\[|\{(?![{%])))";
const SecretPattern closed_string = R"(\G(?:<QUOTED>)(?=[ ]*(?:[,\]}]|[ ]\#|$)))";
// A stray quote or a template may be the mistake, so nothing tells where those end.
const SecretPattern block_scalar = R"(\G(?:["'{].*+|.(?:[^ \t]++|[ \t]++(?!(?<=[ ])\#|$))*+))";
const SecretPattern flow_scalar = R"(\G(?:["'{].*+|.(?:[^ \t,\]}]++|[ \t]++(?!(?<=[ ])\#|[,\]}]|$))*+))";
const SecretPattern opens_text = R"((?:^|\s)[|>][+\d-]*+\s*+(?:\#|$)|:[ ]+(?:"[^"]*+|'[^']*+)$)";
const SecretPattern any_key = R"((?<![^\s"'{\[,])([^\s"'{\[,=]{1,200})["']?[ ]?[:=])";
// clang-format on

std::size_t indentation_of(std::string_view line) {
  const std::string_view margin = line.substr(0, line.find_first_not_of(" \t-"));
  return margin.size() + 7 * static_cast<std::size_t>(std::ranges::count(margin, '\t'));
}

bool has_secret_key(std::string_view line, const LineFacts& facts) {
  return std::ranges::any_of(any_key.find_all(line), facts.is_secret_key) ||
         line.find("!secret") != std::string_view::npos;
}

/// Below a secret key or in a long string, what looks like a key may be data. The less indented lines above
/// tell, and so does the nearest if this one has no key, since the indentation may be the very mistake.
bool is_in_secret_text(std::string_view above, std::size_t indentation, bool has_key,
                       const LineFacts& facts) {
  for (bool is_nearest = !has_key; !above.empty() && (indentation > 0 || is_nearest);) {
    above.remove_suffix(1);
    const std::string_view other = above.substr(above.find_last_of("\r\n") + 1);
    above.remove_suffix(other.size());
    const std::string_view code = other.substr(std::min(other.find_first_not_of(" \t"), other.size()));
    if (code.empty() || code.starts_with('#') || code.starts_with("{%")) continue;
    const bool is_parent = indentation_of(other) < indentation;
    if (!std::exchange(is_nearest, false) && !is_parent) continue;
    if (has_secret_key(code, facts) || (is_parent && opens_text.matches(code))) return true;
    indentation = std::min(indentation, indentation_of(other));
  }
  return false;
}

}  // namespace

TextSpans mask_line(std::string_view above, std::string_view line, std::size_t until,
                    const LineFacts& facts) try {
  TextSpans spans;
  LazyRegex::Groups found;
  std::size_t at = 0;
  const auto take = [&](const SecretPattern& pattern) {
    return pattern.search(line, at, found) && (at += found[0].size()) > 0;
  };
  const auto hide_rest = [&] { spans.push_back({std::exchange(at, line.size()), line.size()}); };
  take(line_start);
  if (!facts.is_loaded &&
      is_in_secret_text(above, indentation_of(line), key_word.search(line, at, found), facts))
    hide_rest();
  // An option's key stands just before its value.
  bool is_after_secret = !above.ends_with('\n') && !above.ends_with('\r') && has_secret_key(above, facts);
  bool may_be_key = true;
  bool has_open_scalar = false;
  for (int depth = 0; (at = line.find_first_not_of(" \t", at)) < std::min(line.size(), until);) {
    const char c = line[at];
    if (take(own_tag)) {
      is_after_secret |= found[0] == "!secret";
    } else if (c == '#' || (is_after_secret && !facts.is_loaded)) {
      // A comment may hold an old value.
      const std::string_view rest = line.substr(at);
      if (has_open_scalar && spans.empty() && !is_after_secret && judge_name(rest) <= Secrecy::maybe &&
          find_secrets(rest).empty())
        break;
      if (facts.is_loaded || !is_after_secret) at = std::min(line.find_first_not_of("# ", at), line.size());
      hide_rest();
    } else if (may_be_key && (take(key_word) || (facts.is_loaded && take(key_words)))) {
      is_after_secret |= facts.is_secret_key(found[1]);
      may_be_key = false;
    } else if (take(opening)) {
      ++depth;
      may_be_key = true;
    } else if ((c == ',' || c == ']' || c == '}') && (depth > 0 || (may_be_key && line.size() - at < 3))) {
      depth -= c == ',' ? 0 : 1;
      may_be_key = true;
      ++at;
    } else if (!take(other_tag) && !(facts.is_loaded && (c == '*' || !is_after_secret) && take(alias_name))) {
      const bool is_quoted = take(closed_string);
      if (!is_quoted && !take(depth > 0 ? flow_scalar : block_scalar)) return {{0, line.size()}};
      const std::string_view text = is_quoted ? found[0].substr(1, found[0].size() - 2) : found[0];
      if (facts.is_open(text)) {
        has_open_scalar = true;
        for (const TextSpan secret : find_secrets(text)) spans.push_back(span_in(line, secret.of(text)));
      } else {
        spans.push_back(span_in(line, found[0]));
      }
      may_be_key = false;
      // What follows a secret assignment's comma may be more of its value.
      if (!facts.is_loaded && !is_quoted && has_secret_key(text, facts)) hide_rest();
    }
  }
  return spans;
} catch (const Failure&) {
  return {{0, line.size()}};  // It is too much for a pattern.
}

}  // namespace lamina
