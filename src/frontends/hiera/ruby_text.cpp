#include "frontends/hiera/ruby_text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "read/scalar.hpp"
#include "value/build.hpp"
#include "value/limits.hpp"

namespace lamina::hiera {
namespace {

std::string integer_text(const Node& integer) {
  std::string text = json_number(integer).value_or("");
  return text == "-0" ? "0" : text;
}

/// Of a null, a boolean or a number.
std::string text_of_scalar(const Node& scalar) {
  if (scalar.kind == Kind::boolean) return is_true(scalar) ? "true" : "false";
  if (scalar.kind == Kind::integer) return integer_text(scalar);
  return scalar.kind == Kind::real ? float_text(to_double(scalar)) : "";
}

void append_control(std::string& out, unsigned char code) {
  constexpr std::string_view named = "\n\t\r\f\v\b\a\x1b";
  constexpr std::string_view letters = "ntrfvbae";
  constexpr std::string_view digits = "0123456789ABCDEF";
  if (const auto at = named.find(static_cast<char>(code)); at != std::string_view::npos) {
    out += {'\\', letters[at]};
  } else {
    out += {'\\', 'u', '0', '0', digits[code / digits.size()], digits[code % digits.size()]};
  }
}

void append_quoted(std::string& out, const Node& string) {
  const std::string_view text = string.text();
  out += '"';
  for (std::size_t i = 0; i < text.size(); ++i) {
    // Escapes can make a text six times as long.
    if (out.size() > limits::result_bytes) check_limits(0, out.size(), 0, string.origin);
    const auto byte = static_cast<unsigned char>(text[i]);
    const auto next = static_cast<unsigned char>(i + 1 < text.size() ? text[i + 1] : 0);
    if (byte < ' ' || byte == 0x7F) {
      append_control(out, byte);
    } else if (byte == 0xC2 && next < 0xA0 && next != 0x85) {
      append_control(out, next);
      ++i;
    } else if (byte == 0xE2 && (text.substr(i, 3) == "\u2028" || text.substr(i, 3) == "\u2029")) {
      out += text[i + 2] == '\xA8' ? "\\u2028" : "\\u2029";
      i += 2;
    } else {
      if (byte == '"' || byte == '\\' || (byte == '#' && (next == '{' || next == '$' || next == '@')))
        out += '\\';
      out += text[i];
    }
  }
  out += '"';
}

/// Ruby's `inspect`.
void append_inspected(std::string& text, const Node& node) {
  if (node.has(Flag::sensitive)) {
    text += "#<Sensitive [value redacted]>";
  } else if (node.is_null()) {
    text += "nil";
  } else if (node.kind == Kind::string) {
    append_quoted(text, node);
  } else {
    append_text(text, node);
  }
}

}  // namespace

std::string float_text(double value) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value < 0 ? "-Infinity" : "Infinity";
  const double size = std::fabs(value);
  const bool fixed = size == 0 || (size >= 1e-4 && (size < 1e15 || size != std::floor(size)));
  std::array<char, 40> buffer{};
  const auto written = std::to_chars(buffer.begin(), buffer.end(), value,
                                     fixed ? std::chars_format::fixed : std::chars_format::scientific);
  std::string text(buffer.begin(), written.ptr);
  if (text.find('.') == std::string::npos) text.insert(std::min(text.find('e'), text.size()), ".0");
  return text;
}

void append_text(std::string& text, const Node& node) {
  std::string_view separator;
  if (node.has(Flag::sensitive)) {
    text += "Sensitive [value redacted]";
  } else if (node.kind == Kind::string) {
    text += node.text();
  } else if (node.is_scalar()) {
    text += text_of_scalar(node);
  } else if (node.is_list()) {
    text += '[';
    for (const Node* item : node.items()) {
      text += std::exchange(separator, ", ");
      append_inspected(text, *item);
    }
    text += ']';
  } else if (node.is_mapping()) {
    text += '{';
    for (const auto& [key, value] : node.entries()) {
      text += std::exchange(separator, ", ");
      append_inspected(text, *key);
      text += "=>";
      append_inspected(text, *value);
    }
    text += '}';
  }
}

std::string ruby_text(const Node& node) {
  std::string text;
  append_text(text, node);
  return text;
}

}  // namespace lamina::hiera
