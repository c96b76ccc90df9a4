#include "write/escape.hpp"

#include "value/format.hpp"
#include "value/utf8.hpp"

namespace lamina {
namespace {

bool is_printable_code(unsigned code) {
  const bool breaks_line = code == 0x2028 || code == 0x2029;  // to YAML 1.1
  const bool is_byte_order_mark = code == 0xFEFF;
  const bool is_no_character = code == 0xFFFE || code == 0xFFFF;
  return (code >= ' ' && code < 0x7F) ||
         (code >= 0xA0 && !breaks_line && !is_byte_order_mark && !is_no_character);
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
  while (!text.empty() && text[0] >= ' ' && text[0] <= '~') text.remove_prefix(1);
  while (!text.empty()) {
    const auto [code, bytes] = first_character(text);
    if (!is_printable_code(code.value_or(0)) && allowed.find(text[0]) == std::string_view::npos) return false;
    text.remove_prefix(bytes);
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
    const auto [code, bytes] = first_character(text.substr(at));
    if (!is_printable_code(code.value_or(0)) || text[at] == '"' || text[at] == '\\') {
      out.put(text.substr(written, at - written));
      put_escape(out, code.value_or(0xFFFD));
      written = at + bytes;
    }
    at += bytes;
  }
  out.put(text.substr(written));
  out.put('"');
}

}  // namespace lamina
