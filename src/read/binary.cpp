#include "read/binary.hpp"

#include "read/encoding.hpp"
#include "value/failure.hpp"

namespace lamina {

std::string decoded_text(const Node& scalar) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const auto decoded = std::make_shared<Source>();
  std::size_t buffer = 0;
  unsigned bits = 0;
  for (const char letter : scalar.text().substr(0, scalar.text().find('='))) {
    const std::size_t digit = digits.find(letter);
    if (digit == std::string_view::npos) continue;
    buffer = buffer << 6U | digit;
    bits += 6;
    if (bits >= 8) decoded->text += static_cast<char>(buffer >> (bits -= 8));
  }
  try {
    check_utf8(*decoded);
  } catch (const Failure&) {
    fail("binary data that is not UTF-8 is not supported", {scalar.origin});
  }
  return std::move(decoded->text);
}

}  // namespace lamina
