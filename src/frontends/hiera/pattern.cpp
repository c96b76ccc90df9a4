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

std::string plain_start(std::string_view source) {
  if (!source.starts_with('^') || source.find('|') != std::string_view::npos) return {};
  const std::size_t end = source.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_:-", 1);
  if (end == std::string_view::npos) return std::string(source.substr(1));
  // The last character may be optional.
  return std::string(source.substr(1, end > 1 ? end - 2 : 0));
}

}  // namespace

Pattern::Pattern(std::string_view source, const Origin& origin)
    : regex_(to_pcre(source, origin), origin, Regex::multiline), start_(plain_start(source)) {}

bool Pattern::matches(std::string_view text, const Origin& origin) const {
  return text.find(start_) != std::string_view::npos && regex_.matches(text, origin);
}

}  // namespace lamina::hiera
