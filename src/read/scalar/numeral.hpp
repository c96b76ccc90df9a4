#pragma once

#include <cstdint>
#include <string_view>

#include "value/node.hpp"

namespace lamina {

/// A number taken apart, as one dialect sees it.
struct Numeral {
  enum class Form : std::uint8_t {
    none,
    digitless,  ///< `0x_`: the real reader takes it for a number and then fails. To us it is a string
    integer,
    real,
    infinity,
    nan,
  };

  Form form = Form::none;
  bool negative = false;
  std::uint8_t base = 10;  ///< 2, 8, 10, 16 or 60
  std::string_view body;   ///< what follows the sign and the base's prefix, with any `_` and `,`

  /// Integer, real, or else string.
  [[nodiscard]] Kind kind() const {
    if (form == Form::integer) return Kind::integer;
    return form > Form::integer ? Kind::real : Kind::string;
  }

  /// Changing the base takes quadratic time, so it is done only up to this many digits.
  static constexpr std::size_t convertible_digits = 10'000;
  [[nodiscard]] bool is_convertible() const { return base == 10 || body.size() <= convertible_digits; }
};

/// An unquoted scalar.
Numeral scan_numeral(std::string_view text, Dialect dialect);
/// A scalar that is known to be a number, for which the readers accept more: `!!float 1e3` in Salt.
Numeral scan_tagged_numeral(std::string_view text, Kind kind, Dialect dialect);
/// A node of kind integer or real. Fails if its text is no number.
Numeral numeral_of(const Node& number);

/// The value of a numeral's body in base 10.
double decimal_to_double(std::string_view body);

bool equals_in_any_case(std::string_view text, std::string_view lower_case);

}  // namespace lamina
