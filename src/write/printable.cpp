#include "write/printable.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "value/format.hpp"
#include "value/utf8.hpp"

namespace lamina {
namespace {

struct CodeRange {
  unsigned first;
  unsigned last;
};

/// Controls, with the line separators and the marks that reorder text.
constexpr auto control_codes =
    std::to_array<CodeRange>({{0, 0x1F}, {0x7F, 0x9F}, {0x2028, 0x202E}, {0x2066, 0x2069}});

// wcwidth needs a UTF-8 locale, which a static program cannot count on.
constexpr auto narrowest_codes = std::to_array<CodeRange>({{0x300, 0x36F},
                                                           {0x1AB0, 0x1AFF},
                                                           {0x1DC0, 0x1DFF},
                                                           {0x200B, 0x200F},
                                                           {0x20D0, 0x20FF},
                                                           {0x3099, 0x309A},
                                                           {0xFE00, 0xFE0F},
                                                           {0xFE20, 0xFE2F},
                                                           {0xFEFF, 0xFEFF}});
constexpr auto wide_codes = std::to_array<CodeRange>({{0x1100, 0x115F},
                                                      {0x2E80, 0x303E},
                                                      {0x3040, 0xA4CF},
                                                      {0xAC00, 0xD7A3},
                                                      {0xF900, 0xFAFF},
                                                      {0xFE30, 0xFE6F},
                                                      {0xFF00, 0xFF60},
                                                      {0xFFE0, 0xFFE6},
                                                      {0x1F300, 0x1F64F},
                                                      {0x1F680, 0x1F6FF},
                                                      {0x1F900, 0x1FAFF},
                                                      {0x20000, 0x3FFFD}});

bool is_among(unsigned code, std::span<const CodeRange> ranges) {
  return std::any_of(ranges.begin(), ranges.end(),
                     [&](CodeRange range) { return code >= range.first && code <= range.last; });
}

std::string escape_code(unsigned code) {
  if (code == '\n') return "\\n";
  if (code == '\r') return "\\r";
  if (code == '\t') return "\\t";
  return code < 0x80 ? format("\\x{:02x}", code) : format("\\u{:04x}", code);
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  std::size_t copied = 0;
  for (std::size_t at = 0; at < text.size();) {
    if (text[at] >= ' ' && text[at] <= '~') {
      ++at;
      continue;
    }
    const auto [code, bytes] = first_character(text.substr(at));
    if (!code || is_among(*code, control_codes)) {
      result.append(text.substr(copied, at - copied))
          .append(code ? escape_code(*code) : format("\\x{:02x}", static_cast<unsigned char>(text[at])));
      copied = at + bytes;
    }
    at += bytes;
  }
  return result.append(text.substr(copied));
}

std::string inked(std::string_view text, Ink ink, bool colour) {
  static constexpr auto codes =
      std::to_array<std::string_view>({"", "1", "2", "32", "1;33", "1;31", "34", "1;36"});
  if (!colour || ink == Ink::none) return std::string(text);
  return format("\x1b[{}m{}\x1b[0m", codes[static_cast<std::size_t>(ink)], text);
}

std::size_t display_width(std::string_view text) {
  std::size_t width = static_cast<std::size_t>(
      std::ranges::find_if(text, [](char c) { return c < ' ' || c > '~'; }) - text.begin());
  text.remove_prefix(width);
  while (!text.empty()) {
    const auto [code, bytes] = first_character(text);
    if (!is_among(code.value_or(0), narrowest_codes)) width += is_among(code.value_or(0), wide_codes) ? 2 : 1;
    text.remove_prefix(bytes);
  }
  return width;
}

std::string shorten(std::string_view text, std::size_t characters) {
  const std::size_t end = step_forward(text, 0, characters);
  return end + 3 >= text.size() ? std::string(text) : format("{}...", text.substr(0, end));
}

std::string list_hosts(const std::vector<std::string>& hosts, std::size_t most) {
  std::string text;
  const std::size_t shown = std::min(hosts.size(), most);
  for (std::size_t at = 0; at < shown; ++at) add_listed(text, printable(hosts[at]));
  return shown == hosts.size() ? text : format("{} and {} more", text, hosts.size() - shown);
}

}  // namespace lamina
