#include "read/json_tokens.hpp"

#include <rapidjson/error/en.h>

#include <algorithm>

#include "value/failure.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

std::string json_hint(std::string_view before, std::string_view rest) {
  if (rest.starts_with("NaN") || rest.starts_with("Infinity")) return "JSON has no infinity and no NaN";
  if (rest.starts_with("```")) return "this is a Markdown code fence; remove its lines";
  if (rest.starts_with('\'')) return "JSON strings take double quotes";
  if (rest.starts_with('/') || rest.starts_with('#')) return "JSON has no comments; YAML has";
  const bool follows_comma = before.substr(0, before.find_last_not_of(json_space) + 1).ends_with(',');
  if (follows_comma && (rest.starts_with('}') || rest.starts_with(']')))
    return "JSON allows no comma after the last item";
  return rest.find('\0') != std::string_view::npos ? "the file holds NUL bytes; save it as UTF-8" : "";
}

}  // namespace

void fail_json(const Source& source, std::size_t offset, std::string_view problem) {
  const std::string_view text = source.text;
  fail(format("invalid JSON: {}", problem), {origin_at(source, offset)},
       json_hint(text.substr(0, offset), text.substr(std::min(offset, text.size()))));
}

void check_json(const Source& source, const rapidjson::ParseResult& result) {
  if (!result.IsError()) return;
  // RapidJSON calls this an invalid escape too.
  if (result.Code() == rapidjson::kParseErrorStringEscapeInvalid && source.text[result.Offset()] != '\\') {
    fail("invalid JSON: a string holds a line break, a tab or another control character",
         {origin_at(source, result.Offset())}, R"(close the quote, or write an escape such as \n or \t)");
  }
  std::string sentence = rapidjson::GetParseError_En(result.Code());
  sentence.front() = static_cast<char>(sentence.front() - 'A' + 'a');  // tolower would follow the locale
  sentence.pop_back();
  fail_json(source, result.Offset(), sentence);
}

void fail_surrogate(const Origin& origin) {
  fail("invalid JSON: a string holds half a surrogate pair", {origin});
}

}  // namespace lamina
