// Which texts each real reader takes for numbers. The scanners see a text that has lost its sign.
#include "read/scalar/numeral.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>

#include "read/scalar/cursor.hpp"
#include "value/failure.hpp"

namespace lamina {
namespace {

using Form = Numeral::Form;

bool is_pyyaml(Dialect dialect) { return dialect == Dialect::salt || dialect == Dialect::ansible; }

bool holds_only(std::string_view text, std::string_view digits, std::string_view separators) {
  ScalarCursor cursor(text);
  while (cursor.take_run_of(digits) || cursor.take_run_of(separators)) {
  }
  return !text.empty() && cursor.at_end();
}

bool is_octal(std::string_view text, std::string_view separators) {
  return text.size() > 1 && text[0] == '0' && holds_only(text, "01234567", separators);
}

Numeral integer_in(std::uint8_t base, std::string_view body) {
  const bool has_digit = body.find_first_not_of("_,") != std::string_view::npos;
  return {has_digit ? Form::integer : Form::digitless, false, base, body};
}

Numeral decimal_real(std::string_view body) {
  const std::size_t first = body.find_first_not_of("._");
  const bool has_digit = first != std::string_view::npos && is_decimal_digit(body[first]);
  return {has_digit ? Form::real : Form::digitless, false, 10, body};
}

/// `0x1F`, `0b11` and `0o17`.
Numeral scan_prefixed(std::string_view text, Dialect dialect) {
  if (text.size() < 3 || text[0] != '0') return {};
  const std::string_view separators = dialect == Dialect::puppet ? "_," : "_";
  const std::string_view body = text.substr(2);
  if (text[1] == 'x' && holds_only(body, "0123456789abcdefABCDEF", separators)) return integer_in(16, body);
  if (text[1] == 'b' && holds_only(body, "01", separators)) return integer_in(2, body);
  const bool knows_0o = dialect == Dialect::yaml || dialect == Dialect::borgmatic;
  if (text[1] == 'o' && knows_0o && holds_only(body, "01234567", separators)) return integer_in(8, body);
  return {};
}

/// `.inf` and `.nan`.
Form scan_non_finite(std::string_view text, bool has_sign, Dialect dialect) {
  const bool any_case = dialect == Dialect::puppet;
  if (any_case ? equals_in_any_case(text, ".inf") : text == ".inf" || text == ".Inf" || text == ".INF") {
    return Form::infinity;
  }
  const bool is_nan =
      any_case ? equals_in_any_case(text, ".nan") : text == ".nan" || text == ".NaN" || text == ".NAN";
  return is_nan && !has_sign ? Form::nan : Form::none;
}

enum class ExponentSign : std::uint8_t { optional, required };

bool ends_after_any_exponent(ScalarCursor cursor, ExponentSign sign) {
  if (cursor.at_end()) return true;
  return cursor.take_one_of("eE") && (cursor.take_one_of("-+") || sign == ExponentSign::optional) &&
         cursor.take_digits() && cursor.at_end();
}

/// `1:30` and `1:30:00.5`, given a text that starts with a digit.
Numeral scan_base_60(std::string_view text, std::size_t most_colons) {
  ScalarCursor cursor(text);
  cursor.take_digits_or("_");
  std::size_t colons = 0;
  for (; cursor.take(':'); ++colons) {
    const bool may_have_two = !cursor.at_end() && cursor.rest().front() <= '5';
    if (!cursor.take_digits(1, may_have_two ? 2 : 1)) return {};
  }
  const bool is_real = cursor.take('.');
  if (is_real) cursor.take_digits_or("_");
  if (colons == 0 || colons > most_colons || !cursor.at_end()) return {};
  return {is_real ? Form::real : Form::integer, false, 60, text};
}

Numeral scan_as_ruamel(std::string_view text, bool has_sign) {
  ScalarCursor cursor(text);
  if (cursor.take('.')) {
    const bool matches =
        cursor.take_digits_or("_") && ends_after_any_exponent(cursor, ExponentSign::required);
    return matches ? decimal_real(text) : Numeral{};
  }
  const bool starts_with_digit = is_decimal_digit(text[0]);
  if (!cursor.take_digits_or("_")) return {};
  if (cursor.at_end()) return starts_with_digit || has_sign ? integer_in(10, text) : Numeral{};
  if (cursor.take('.')) cursor.take_digits_or("_");
  return starts_with_digit && ends_after_any_exponent(cursor, ExponentSign::optional) ? decimal_real(text)
                                                                                      : Numeral{};
}

/// Salt strips leading zeros so that PyYAML sees no octal, but misses those behind a sign or a `_`.
Numeral salt_zero_led(std::string_view text, bool has_sign) {
  if (has_sign) return integer_in(8, text);
  const std::size_t stripped = text.find_first_not_of('0');
  if (stripped == std::string_view::npos) return integer_in(10, text);
  const std::string_view rest = text.substr(stripped);
  const std::size_t digit = rest.find_first_not_of('_');
  return integer_in(digit != std::string_view::npos && rest[digit] == '0' ? 8 : 10, rest);
}

Numeral scan_as_pyyaml(std::string_view text, bool has_sign, Dialect dialect) {
  ScalarCursor cursor(text);
  const bool has_whole = is_decimal_digit(text[0]) && cursor.take_digits_or("_");
  if (cursor.at_end()) {
    if (text[0] != '0' || text.size() == 1) return integer_in(10, text);
    if (!is_octal(text, "_")) return {};
    return dialect == Dialect::salt ? salt_zero_led(text, has_sign) : integer_in(8, text);
  }
  if (cursor.take('.')) {
    if (!has_whole && (has_sign || !cursor.take_digits())) return {};
    cursor.take_digits_or("_");
    return ends_after_any_exponent(cursor, ExponentSign::required) ? decimal_real(text) : Numeral{};
  }
  const Numeral numeral = has_whole ? scan_base_60(text, text.size()) : Numeral{};
  return numeral.form == Form::integer && text[0] == '0' ? Numeral{} : numeral;
}

/// Each `_` or `,` stands between two digits.
bool is_grouped_decimal(std::string_view text) {
  ScalarCursor cursor(text);
  while (cursor.take_digits()) {
    if (!cursor.take_one_of("_,")) return cursor.at_end();
  }
  return false;
}

Numeral scan_as_psych(std::string_view text) {
  ScalarCursor cursor(text);
  const bool has_whole = is_decimal_digit(text[0]) && cursor.take_digits_or("_,");
  if (cursor.at_end()) {
    if (is_octal(text, "_,")) return integer_in(8, text);
    return text == "0" || (text[0] != '0' && is_grouped_decimal(text)) ? integer_in(10, text) : Numeral{};
  }
  if (cursor.take('.')) {
    cursor.take_digits();
    const bool matches = text != "." && ends_after_any_exponent(cursor, ExponentSign::required);
    return matches ? decimal_real(text) : Numeral{};
  }
  return has_whole ? scan_base_60(text, 2) : Numeral{};
}

/// Go's ParseInt and ParseUint, which take 64 bits.
bool fits_go_integer(std::string_view digits, int base, char sign) {
  std::uint64_t value = 0;
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, value, base);
  const std::uint64_t half = std::uint64_t{1} << 63U;
  return error == std::errc{} && stop == end && (sign == '-' ? value <= half : sign != '+' || value < half);
}

/// go-yaml drops every `_`, and then tries Go's integers and floats.
Numeral scan_as_go(std::string_view text, char sign) {
  std::string bare(text);
  std::erase(bare, '_');
  // A leading point goes straight to ParseFloat, which wants a digit on each side of a `_`.
  for (std::size_t at = 1; sign == 0 && text[0] == '.' && at < text.size(); ++at) {
    const bool is_inside =
        at + 1 < text.size() && is_decimal_digit(text[at - 1]) && is_decimal_digit(text[at + 1]);
    if (text[at] == '_' && !is_inside) return {};
  }
  if (bare.size() > 1 && bare[0] == '0') {
    const std::size_t prefix = std::string_view("bBoOxX").find(bare[1]);
    if (prefix != std::string_view::npos) {
      const std::uint8_t base = std::array<std::uint8_t, 3>{2, 8, 16}[prefix / 2];
      if (!fits_go_integer(std::string_view(bare).substr(2), base, sign)) return {};
      return integer_in(base, text.substr(text.find(bare[1]) + 1));
    }
    if (fits_go_integer(bare, 8, sign)) return integer_in(8, text);
  }
  ScalarCursor cursor(bare);
  const bool has_whole = cursor.take_digits();
  if (has_whole && cursor.at_end()) return integer_in(10, text);
  const bool has_fraction = cursor.take('.') && cursor.take_digits();
  const bool matches = (has_whole || has_fraction) && ends_after_any_exponent(cursor, ExponentSign::optional);
  // What overflows stays a string, such as the commit `123e456`.
  return matches && std::isfinite(decimal_to_double(text)) ? decimal_real(text) : Numeral{};
}

Numeral scan_unsigned(std::string_view text, char sign, Dialect dialect) {
  const bool has_sign = sign != 0;
  if (text[0] == '.') {
    const Form form = scan_non_finite(text, has_sign, dialect);
    if (form != Form::none) return {form, false, 10, text};
  }
  if (dialect == Dialect::helm) return scan_as_go(text, sign);
  const Numeral prefixed = scan_prefixed(text, dialect);
  if (prefixed.form != Form::none) return prefixed;
  if (is_pyyaml(dialect)) return scan_as_pyyaml(text, has_sign, dialect);
  return dialect == Dialect::puppet ? scan_as_psych(text) : scan_as_ruamel(text, has_sign);
}

}  // namespace

bool equals_in_any_case(std::string_view text, std::string_view lower_case) {
  return std::equal(text.begin(), text.end(), lower_case.begin(), lower_case.end(),
                    [](char c, char lower) { return (c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c) == lower; });
}

Numeral scan_numeral(std::string_view text, Dialect dialect) {
  ScalarCursor cursor(text);
  const bool has_sign = cursor.take_one_of("-+");
  if (cursor.at_end()) return {};
  Numeral numeral = scan_unsigned(cursor.rest(), has_sign ? text[0] : '\0', dialect);
  numeral.negative = text[0] == '-';
  return numeral;
}

Numeral scan_tagged_numeral(std::string_view text, Kind kind, Dialect dialect) {
  const Numeral own = scan_numeral(text, dialect);
  // Python's float() knows no octal.
  const bool is_python_real = is_pyyaml(dialect) && kind == Kind::real && own.base == 8;
  return own.kind() == Kind::string || is_python_real ? scan_numeral(text, Dialect::yaml) : own;
}

Numeral numeral_of(const Node& number) {
  const Dialect dialect = number.style == Style::made ? Dialect::yaml : number.dialect;
  const Numeral numeral = scan_tagged_numeral(number.text(), number.kind, dialect);
  if (numeral.kind() == Kind::string) fail("this value is tagged as a number, but is none", {number.origin});
  return numeral;
}

}  // namespace lamina
