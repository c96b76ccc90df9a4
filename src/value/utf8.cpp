#include "value/utf8.hpp"

#include <rapidjson/encodings.h>
#include <rapidjson/memorystream.h>

#include <algorithm>

namespace lamina {
namespace {

/// Text that is not UTF-8 must not pass for one endless character.
constexpr int most_continuing_bytes = 3;

}  // namespace

std::size_t count_characters(std::string_view text) {
  return text.size() - std::count_if(text.begin(), text.end(), [](char c) { return continues_character(c); });
}

std::size_t step_forward(std::string_view text, std::size_t at, std::size_t characters) {
  for (; characters > 0 && at < text.size(); --characters) {
    ++at;
    for (int more = 0; more < most_continuing_bytes && at < text.size() && continues_character(text[at]);
         ++more)
      ++at;
  }
  return at;
}

std::size_t step_back(std::string_view text, std::size_t at, std::size_t characters) {
  for (; characters > 0 && at > 0; --characters) {
    --at;
    for (int more = 0; more < most_continuing_bytes && at > 0 && continues_character(text[at]); ++more) --at;
  }
  return at;
}

Character first_character_beyond_ascii(std::string_view text) {
  rapidjson::MemoryStream stream(text.data(), text.size());
  unsigned code = 0;
  if (!rapidjson::UTF8<>::Decode(stream, &code)) return {std::nullopt, 1};
  return {code, stream.Tell()};
}

}  // namespace lamina
