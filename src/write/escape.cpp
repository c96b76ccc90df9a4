#include "write/escape.hpp"

#include <rapidjson/encodings.h>
#include <rapidjson/memorystream.h>

#include "value/format.hpp"

namespace lamina {
namespace {

struct Character {
  unsigned code;
  std::size_t bytes;
  bool printable;
};

Character first_character(std::string_view text) {
  unsigned code = static_cast<unsigned char>(text[0]);
  if (code < 0x80) return {code, 1, code >= ' ' && code != 0x7F};
  rapidjson::MemoryStream stream(text.data(), text.size());
  if (!rapidjson::UTF8<>::Decode(stream, &code)) return {0xFFFD, 1, false};
  const bool breaks_line = code == 0x2028 || code == 0x2029;  // to YAML 1.1
  const bool is_byte_order_mark = code == 0xFEFF;
  const bool is_no_character = code == 0xFFFE || code == 0xFFFF;
  return {code, stream.Tell(), code >= 0xA0 && !breaks_line && !is_byte_order_mark && !is_no_character};
}

void put_escape(Buffer& out, unsigned code) {
  constexpr std::string_view meant = "\"\\\n\t\r";
  constexpr std::string_view letters = "\"\\ntr";
  const std::size_t index = code < 0x80 ? meant.find(static_cast<char>(code)) : std::string_view::npos;
  out.put('\\');
  if (index != std::string_view::npos) {
    out.put(letters[index]);
  } else {
    out.put(format("u{:04x}", code));
  }
}

}  // namespace

bool is_printable(std::string_view text, std::string_view allowed) {
  while (!text.empty()) {
    const Character character = first_character(text);
    if (!character.printable && allowed.find(text[0]) == std::string_view::npos) return false;
    text.remove_prefix(character.bytes);
  }
  return true;
}

void put_double_quoted(Buffer& out, std::string_view text) {
  if (char* end = copy_quoted<Within::double_quotes>(out.room(text.size() + 2), text)) {
    out.commit(end);
    return;
  }
  out.put('"');
  std::size_t written = 0;
  for (std::size_t at = 0; at < text.size();) {
    const Character character = first_character(text.substr(at));
    if (!character.printable || character.code == '"' || character.code == '\\') {
      out.put(text.substr(written, at - written));
      put_escape(out, character.code);
      written = at + character.bytes;
    }
    at += character.bytes;
  }
  out.put(text.substr(written));
  out.put('"');
}

}  // namespace lamina
