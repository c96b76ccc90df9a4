#include "frontends/hiera/pattern.hpp"

#include <algorithm>

#include "value/failure.hpp"
#include "value/format.hpp"

namespace lamina::hiera {
namespace {

/// `{,3}`, which PCRE2 would take for text.
bool starts_with_upper_bound(std::string_view text) {
  const std::size_t end = text.starts_with("{,") ? text.find_first_not_of("0123456789", 2) : 0;
  return end > 2 && end < text.size() && text[end] == '}';
}

/// Respells what Ruby and PCRE2 read differently, and refuses what PCRE2 has no spelling for.
std::string to_pcre(std::string_view ruby, const Origin& origin) {
  std::string out;
  bool in_class = false;
  while (!ruby.empty()) {
    const auto take = [&](std::size_t length, std::string_view spelling) {
      out += spelling;
      ruby.remove_prefix(length);
    };
    const auto keep = [&](std::size_t length) { take(length, ruby.substr(0, length)); };

    if (ruby.starts_with("\\h") || ruby.starts_with("\\H")) {
      const std::string_view hex = ruby[1] == 'h' ? "[:xdigit:]" : "[:^xdigit:]";
      take(2, in_class ? std::string(hex) : format("[{}]", hex));
    } else if (ruby.starts_with('\\')) {
      keep(std::min<std::size_t>(2, ruby.size()));
    } else if (in_class && ruby.starts_with("[:") && ruby.find(":]") != std::string_view::npos) {
      keep(ruby.find(":]") + 2);
    } else if (in_class && (ruby.starts_with('[') || ruby.starts_with("&&"))) {
      fail("nested character classes and `&&` are not supported in a pattern", {origin});
    } else if (!in_class && ruby.starts_with("(?")) {
      keep(2);
      while (!ruby.empty() && std::string_view("imx-").find(ruby[0]) != std::string_view::npos) {
        take(1, ruby[0] == 'm' ? "s" : ruby.substr(0, 1));
      }
    } else if (!in_class && starts_with_upper_bound(ruby)) {
      take(2, "{0,");
    } else {
      in_class = ruby[0] == '[' || (in_class && ruby[0] != ']');
      keep(1);
    }
  }
  return out;
}

/// How much of a pattern the character class at its start takes.
std::size_t class_length(std::string_view pattern) {
  std::size_t at = pattern.starts_with("[^") ? 3 : 2;  // a `]` that comes first is plain
  if (pattern[std::min(at, pattern.size()) - 1] == '\\' || pattern[std::min(at, pattern.size()) - 1] == '[')
    --at;
  for (; at < pattern.size() && pattern[at] != ']'; ++at) {
    if (pattern[at] == '\\') {
      ++at;
    } else if (pattern.substr(at).starts_with("[:")) {
      at = std::min(pattern.find(":]", at), pattern.size()) + 1;
    }
  }
  return at + 1;
}

/// The runs of plain text outside any group. None if an alternative, an option or a long escape is in the
/// way.
std::vector<std::string> find_plain_runs(std::string_view pattern) {
  constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_:-";
  constexpr std::string_view short_escapes = "dDwWsShHAzZbB:-_";
  std::vector<std::string> runs(1);
  std::size_t depth = 0;
  for (std::size_t length = 1; !pattern.empty(); pattern.remove_prefix(std::min(length, pattern.size()))) {
    const char c = pattern.front();
    const char next = pattern.size() > 1 ? pattern[1] : '\0';
    length = 1;
    if (depth == 0 && plain.find(c) != std::string_view::npos) {
      runs.back() += c;
      continue;
    }
    if ((c == '|' && depth == 0) || (c == '(' && (next == '?' || next == '*') && !pattern.starts_with("(?:")))
      return {};
    if (c == '\\' && plain.find(next) != std::string_view::npos &&
        short_escapes.find(next) == std::string_view::npos)
      return {};
    if (c == '{') {
      length = pattern.find_first_not_of("0123456789,", 1);
      if (length == std::string_view::npos || pattern[length++] != '}') return {};
    }
    if (c == '\\') length = 2;
    if (c == '[') length = class_length(pattern);
    if (c == '(') ++depth;
    if (c == ')' && depth > 0) --depth;
    // The character before it may be optional.
    if ((c == '?' || c == '*' || c == '{' || c == '+') && !runs.back().empty()) runs.back().pop_back();
    if (!runs.back().empty()) runs.emplace_back();
  }
  if (runs.back().empty()) runs.pop_back();
  return runs;
}

}  // namespace

Pattern::Pattern(std::string_view source, const Origin& origin)
    : regex_(to_pcre(source, origin), origin, Regex::multiline), plain_runs_(find_plain_runs(source)) {}

bool Pattern::matches(std::string_view text, const Origin& origin) const {
  const auto is_in_text = [&](const std::string& run) { return text.find(run) != std::string_view::npos; };
  return std::ranges::all_of(plain_runs_, is_in_text) && regex_.matches(text, origin);
}

}  // namespace lamina::hiera
