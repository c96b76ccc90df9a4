#include "read/regex.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include <algorithm>

#include "value/failure.hpp"
#include "value/format.hpp"
#include "value/text.hpp"

namespace lamina {
namespace {

// A pattern that backtracks without end is tried for every host, so it must fail soon.
constexpr std::size_t steps_for_any_match = 100'000;
constexpr std::size_t steps_for_each_byte = 20;
constexpr std::uint32_t backtracking_kibibytes = 512 * 1024;

// NOLINTBEGIN(cppcoreguidelines-pro-type-reinterpret-cast): PCRE2 takes text as unsigned bytes
PCRE2_SPTR pcre_bytes(std::string_view text) {
  return reinterpret_cast<PCRE2_SPTR>(text.empty() ? "" : text.data());
}
PCRE2_UCHAR* pcre_buffer(std::string& text) { return reinterpret_cast<PCRE2_UCHAR*>(text.data()); }
// NOLINTEND(cppcoreguidelines-pro-type-reinterpret-cast)

[[noreturn]] void fail_regex(std::string_view what, int error, const Origin& origin) {
  std::string cause(256, '\0');
  cause.resize(static_cast<std::size_t>(
      std::max(0, pcre2_get_error_message(error, pcre_buffer(cause), cause.size()))));
  fail(format("this regular expression {}: {}", what, cause), {origin},
       error == PCRE2_ERROR_MATCHLIMIT ? "avoid a repetition inside a repetition, such as `(a+)+`" : "");
}

std::uint32_t pcre_options(unsigned options) {
  std::uint32_t flags = (options & Regex::bytes) != 0 ? 0 : PCRE2_UTF;
  if ((options & Regex::multiline) != 0) flags |= PCRE2_MULTILINE;
  if ((options & Regex::anchored) != 0) flags |= PCRE2_ANCHORED;
  if ((options & Regex::ignore_case) != 0) flags |= PCRE2_CASELESS;
  if ((options & Regex::unicode_classes) != 0) flags |= PCRE2_UCP;
  if ((options & Regex::ecmascript) != 0)
    flags |= PCRE2_ALT_BSUX | PCRE2_ALLOW_EMPTY_CLASS | PCRE2_DOLLAR_ENDONLY;
  return flags;
}

pcre2_match_context* limits_for(std::string_view text) {
  thread_local const std::unique_ptr<pcre2_match_context, decltype(&pcre2_match_context_free)> context(
      pcre2_match_context_create(nullptr), pcre2_match_context_free);
  const std::size_t steps = steps_for_any_match + steps_for_each_byte * text.size();
  pcre2_set_match_limit(context.get(), static_cast<std::uint32_t>(std::min<std::size_t>(steps, UINT32_MAX)));
  pcre2_set_heap_limit(context.get(), backtracking_kibibytes);
  return context.get();
}

}  // namespace

Regex::Regex(std::string_view source, const Origin& origin, unsigned options) {
  int error = 0;
  PCRE2_SIZE offset = 0;
  pcre2_code* code =
      pcre2_compile(pcre_bytes(source), source.size(), pcre_options(options), &error, &offset, nullptr);
  if (code == nullptr) fail_regex("is not valid", error, origin);
  code_.reset(code, pcre2_code_free);
  is_ready_machine_code_ = (options & machine_code) != 0 &&
                           pcre2_jit_compile(code, PCRE2_JIT_COMPLETE) == 0 && (options & bytes) != 0;
}

int Regex::match(std::string_view text, std::size_t from, pcre2_match_data* data) const {
  return (is_ready_machine_code_ && from <= text.size() ? pcre2_jit_match : pcre2_match)(
      code_.get(), pcre_bytes(text), text.size(), from, 0, data, limits_for(text));
}

bool Regex::matches(std::string_view text, const Origin& origin) const {
  thread_local const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> data(
      pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
  const int result = match(text, 0, data.get());
  if (result < PCRE2_ERROR_NOMATCH) fail_regex("cannot be matched", result, origin);
  return result >= 0;
}

bool Regex::search(std::string_view text, std::size_t from, std::vector<std::string_view>& groups) const {
  constexpr std::uint32_t most_groups = 10;
  thread_local const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> data(
      pcre2_match_data_create(most_groups, nullptr), pcre2_match_data_free);
  const int count = match(text, from, data.get());
  if (count < PCRE2_ERROR_NOMATCH) fail_regex("cannot be matched", count, {});
  groups.clear();
  const PCRE2_SIZE* ends = pcre2_get_ovector_pointer(data.get());
  for (int group = 0; group < count; ++group, ends += 2)
    groups.push_back(ends[0] == PCRE2_UNSET ? std::string_view() : text.substr(ends[0], ends[1] - ends[0]));
  return count > 0;
}

std::string Regex::replace_in(std::string_view text, std::string_view replacement, std::size_t most_bytes,
                              const Origin& origin) const {
  std::string changed(most_bytes + 1, '\0');
  PCRE2_SIZE length = changed.size();
  const int result = pcre2_substitute(
      code_.get(), pcre_bytes(text), text.size(), 0, PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_EXTENDED,
      nullptr, limits_for(text), pcre_bytes(replacement), replacement.size(), pcre_buffer(changed), &length);
  if (result < 0) fail_regex("cannot be matched", result, origin);
  changed.resize(length);
  return changed;
}

std::string in_unicode_lower_case(std::string_view text) {
  if (std::ranges::none_of(text, [](char c) { return (c & 0x80) != 0; })) return in_lower_case(text);
  static const Regex capitals(R"(\p{Lu}+)", {});
  return capitals.replace_in(text, R"(\L$0)", 2 * text.size(), {});
}

}  // namespace lamina
