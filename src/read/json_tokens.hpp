// What the JSON reader and the index of an inventory share: RapidJSON's reader, set to our needs.
#pragma once

#include <rapidjson/reader.h>

#include <cstring>
#include <string>
#include <string_view>

#include "value/origin.hpp"

namespace lamina {

inline constexpr const char* json_space = " \t\r\n";

inline std::size_t skip_over(const Source& source, std::size_t offset, const char* characters) {
  return offset + std::strspn(&source.text[offset], characters);
}

/// RapidJSON works on a copy of its own StringStream, whose position a handler then cannot see.
struct JsonCursor : rapidjson::StringStream {
  JsonCursor(const Source& source, std::size_t offset) : rapidjson::StringStream(source.text.c_str()) {
    src_ += offset;
  }
};

/// RapidJSON refuses a number that no double can hold, even when it is asked only for the text. This slower
/// cursor shows it no digit after the first from 1 to 9, so that it checks `1e4` in place of `1e400`.
class DigitHidingCursor : public JsonCursor {
 public:
  using JsonCursor::JsonCursor;

  char Take() {  // NOLINT(readability-identifier-naming): RapidJSON names a stream's functions
    const char taken = *src_++;
    if (taken == '"' && !is_escaped_) is_in_string_ = !is_in_string_;
    is_escaped_ = taken == '\\' && !is_escaped_;
    if (!is_in_string_ && taken >= '1' && taken <= '9') src_ += std::strspn(src_, "0123456789");
    return taken;
  }

 private:
  bool is_in_string_ = false;
  bool is_escaped_ = false;
};

/// Reads one value, and leaves the cursor after it. The reader recurses, so the handler must limit nesting.
template <typename Cursor, typename Handler>
rapidjson::ParseResult read_json_value(Cursor& cursor, Handler& handler) {
  constexpr unsigned flags = rapidjson::kParseNumbersAsStringsFlag | rapidjson::kParseStopWhenDoneFlag;
  return rapidjson::Reader().Parse<flags>(cursor, handler);
}

/// Adds a hint for the mistakes that people make.
[[noreturn]] void fail_json(const Source& source, std::size_t offset, std::string_view problem);
/// Fails if the reader did.
void check_json(const Source& source, const rapidjson::ParseResult& result);

[[noreturn]] void fail_surrogate(const Origin& origin);

/// RapidJSON turns a lone `\udc00` into bytes that are not UTF-8.
inline void reject_surrogates(std::string_view text, const Origin& origin) {
  for (auto at = text.find('\xED'); at != std::string_view::npos; at = text.find('\xED', at + 1)) {
    if (static_cast<unsigned char>(text[at + 1]) >= 0xA0) fail_surrogate(origin);
  }
}

}  // namespace lamina
