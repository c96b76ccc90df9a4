#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace lamina {

/// Users' text with control characters, and bytes that are not UTF-8, as escapes.
std::string printable(std::string_view text);

enum class Ink : std::uint8_t { none, bold, faint, good, warning, error, place, remark };

/// The text in a terminal's colour, or as it is.
std::string inked(std::string_view text, Ink ink, bool colour);

/// The columns that printable text takes on a terminal.
std::size_t display_width(std::string_view text);

/// At most about this many characters, and then `...`.
std::string shorten(std::string_view text, std::size_t characters);

/// "web1, web2, web3 and 409 more", printable.
std::string list_hosts(const std::vector<std::string>& hosts, std::size_t most);

}  // namespace lamina
