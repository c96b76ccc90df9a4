#include "frontends/hiera/pattern.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <algorithm>

#include "value/failure.hpp"
#include "value/format.hpp"

namespace lamina::hiera {
namespace {

// NOLINTBEGIN(cppcoreguidelines-pro-type-reinterpret-cast): PCRE2 takes text as unsigned bytes
PCRE2_SPTR pcre_bytes(std::string_view text) {
  return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data());
}
PCRE2_UCHAR* pcre_buffer(std::string& text) { return reinterpret_cast<PCRE2_UCHAR*>(text.data()); }
// NOLINTEND(cppcoreguidelines-pro-type-reinterpret-cast)

[[noreturn]] void fail_pattern(std::string_view what, int error, const Origin& origin) {
  std::string cause(256, '\0');
  cause.resize(static_cast<std::size_t>(
      std::max(0, pcre2_get_error_message(error, pcre_buffer(cause), cause.size()))));
  fail(format("{}: {}", what, cause), {origin});
}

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

Pattern::Pattern(std::string_view source, const Origin& origin) : start_(plain_start(source)) {
  // A pattern that backtracks without end is tried on every key, so it must fail soon.
  const std::string spelled = "(*LIMIT_MATCH=100000)" + to_pcre(source, origin);
  int error = 0;
  PCRE2_SIZE offset = 0;
  pcre2_code* code = pcre2_compile(pcre_bytes(spelled), spelled.size(), PCRE2_UTF | PCRE2_MULTILINE, &error,
                                   &offset, nullptr);
  if (code == nullptr) fail_pattern("this regular expression is not valid", error, origin);
  code_.reset(code, pcre2_code_free);
}

bool Pattern::matches(std::string_view text, const Origin& origin) const {
  if (text.find(start_) == std::string_view::npos) return false;
  thread_local const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> match(
      pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
  const int result = pcre2_match(code_.get(), pcre_bytes(text), text.size(), 0, 0, match.get(), nullptr);
  if (result < PCRE2_ERROR_NOMATCH) fail_pattern("this regular expression cannot be matched", result, origin);
  return result >= 0;
}

std::string Pattern::remove_from(std::string_view text, const Origin& origin) const {
  std::string rest(text.size() + 1, '\0');
  PCRE2_SIZE length = rest.size();
  const int result = pcre2_substitute(code_.get(), pcre_bytes(text), text.size(), 0, PCRE2_SUBSTITUTE_GLOBAL,
                                      nullptr, nullptr, pcre_bytes(""), 0, pcre_buffer(rest), &length);
  if (result < 0) fail_pattern("this regular expression cannot be matched", result, origin);
  rest.resize(length);
  return rest;
}

}  // namespace lamina::hiera
