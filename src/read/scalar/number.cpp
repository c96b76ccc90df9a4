// The values of numbers.
#include <algorithm>
#include <charconv>
#include <clocale>
#include <cmath>
#include <cstdlib>
#include <limits>
#include <vector>

#include "read/scalar.hpp"
#include "read/scalar/cursor.hpp"
#include "read/scalar/numeral.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

constexpr double infinite = std::numeric_limits<double>::infinity();

/// A natural number of any size.
class Natural {
 public:
  /// The result must not be negative.
  void multiply_add(std::int64_t factor, std::int64_t carry) {
    for (std::int64_t& limb : limbs_) {
      const std::int64_t sum = limb * factor + carry;
      const std::int64_t borrow = sum % limb_base < 0 ? 1 : 0;
      limb = sum % limb_base + borrow * limb_base;
      carry = sum / limb_base - borrow;
    }
    if (carry != 0) limbs_.push_back(carry);
    while (!limbs_.empty() && limbs_.back() == 0) limbs_.pop_back();
  }

  void append_digits(std::string_view digits, int base) {
    std::int64_t factor = 1;
    std::int64_t chunk = 0;
    for (const char& c : digits) {
      int digit = 0;
      if (std::from_chars(&c, &c + 1, digit, base).ec != std::errc{}) continue;  // a separator
      chunk = chunk * base + digit;
      factor *= base;
      if (factor * base > limb_base) multiply_add(std::exchange(factor, 1), std::exchange(chunk, 0));
    }
    multiply_add(factor, chunk);
  }

  [[nodiscard]] bool is_zero() const { return limbs_.empty(); }

  [[nodiscard]] std::string to_decimal(bool negative) const {
    if (is_zero()) return "0";
    std::string text = format("{}{}", negative ? "-" : "", limbs_.back());
    for (std::size_t i = limbs_.size() - 1; i-- > 0;) text += format("{:09}", limbs_[i]);
    return text;
  }

 private:
  static constexpr std::int64_t limb_base = 1'000'000'000;
  std::vector<std::int64_t> limbs_;  // least significant first
};

/// A decimal as JSON spells it, without its sign.
std::string tidy_decimal(std::string_view body) {
  std::string text(body);
  std::erase_if(text, [](char c) { return c == '_' || c == ','; });
  text.erase(0, text.find_first_not_of('0'));
  if (text.empty() || !is_decimal_digit(text[0])) text.insert(0, "0");
  const std::size_t point = text.find('.');
  if (point != std::string::npos && !is_decimal_digit(text[point + 1])) text.insert(point + 1, "0");
  return text;
}

/// The parts between colons. Ruby's to_i and to_f stop at a `_` that is not between two digits.
std::vector<std::string_view> base_60_places(std::string_view body, Dialect dialect) {
  std::vector<std::string_view> places;
  for (std::size_t start = 0; start < body.size();) {
    const std::size_t end = std::min(body.find(':', start), body.size());
    const std::string_view place = body.substr(start, end - start);
    const std::size_t stop = std::min(place.find("__"), place.find("._"));
    places.push_back(dialect == Dialect::puppet ? place.substr(0, stop) : place);
    start = end + 1;
  }
  return places;
}

std::string base_60_integer(const Numeral& numeral, Dialect dialect) {
  std::vector<std::string_view> places = base_60_places(numeral.body, dialect);
  Natural value;
  value.append_digits(places[0], 10);
  // To Psych the first place is always hours, and the sign belongs to it alone.
  const bool is_psych = dialect == Dialect::puppet;
  if (is_psych) places.resize(3, "0");
  const bool negative = numeral.negative && !(is_psych && value.is_zero());
  for (const std::string_view place : std::span(places).subspan(1)) {
    const auto amount = static_cast<std::int64_t>(decimal_to_double(place));
    value.multiply_add(60, is_psych && negative ? -amount : amount);
  }
  return value.to_decimal(negative);
}

/// Each reader's own order of operations, so that the rounding is the same.
double base_60_real(const Numeral& numeral, Dialect dialect) {
  std::vector<std::string_view> places = base_60_places(numeral.body, dialect);
  const double sign = numeral.negative ? -1 : 1;
  if (dialect == Dialect::puppet) {
    places.resize(3, "0");
    return sign * decimal_to_double(places[0]) * 3600 + decimal_to_double(places[1]) * 60 +
           decimal_to_double(places[2]);
  }
  double value = 0;
  double weight = 1;
  for (std::size_t i = places.size(); i-- > 0; weight *= 60) value += decimal_to_double(places[i]) * weight;
  return sign * value;
}

std::string in_base_10(const Numeral& numeral, const Node& number) {
  if (numeral.base == 10) return (numeral.negative ? "-" : "") + tidy_decimal(numeral.body);
  if (!numeral.is_convertible()) {
    fail(format("a number in base {} is past the limit of 10,000 digits", int{numeral.base}), {number.origin},
         "quote it if it is a string");
  }
  if (numeral.base == 60) return base_60_integer(numeral, number.dialect);
  Natural value;
  value.append_digits(numeral.body, numeral.base);
  return value.to_decimal(numeral.negative);
}

bool is_base_60_real(const Numeral& numeral) {
  return numeral.base == 60 && numeral.form == Numeral::Form::real;
}

}  // namespace

double decimal_to_double(std::string_view body) {
  // Not from_chars, which does not say whether a number out of range is huge or tiny.
  static auto* const c_locale = newlocale(LC_ALL_MASK, "C", nullptr);
  return strtod_l(tidy_decimal(body).c_str(), nullptr, c_locale);
}

std::optional<std::string> json_number(const Node& number) {
  const Numeral numeral = numeral_of(number);
  if (numeral.form == Numeral::Form::infinity || numeral.form == Numeral::Form::nan) return std::nullopt;
  std::string text;
  if (is_base_60_real(numeral)) {
    const double value = base_60_real(numeral, number.dialect);
    if (!std::isfinite(value)) return std::nullopt;
    text = format("{}", value);
  } else {
    text = in_base_10(numeral, number);
  }
  if (number.kind == Kind::real && text.find_first_of(".eE") == std::string::npos) text += ".0";
  return text;
}

double to_double(const Node& number) {
  const Numeral numeral = numeral_of(number);
  if (numeral.form == Numeral::Form::nan) return std::numeric_limits<double>::quiet_NaN();
  if (numeral.form == Numeral::Form::infinity) return numeral.negative ? -infinite : infinite;
  if (is_base_60_real(numeral)) return base_60_real(numeral, number.dialect);
  const std::string text = in_base_10(numeral, number);
  return text[0] == '-' ? -decimal_to_double(std::string_view(text).substr(1)) : decimal_to_double(text);
}

std::string json_key(const Node& scalar) {
  if (scalar.is_null()) return "null";
  if (scalar.kind == Kind::boolean) return is_true(scalar) ? "true" : "false";
  if (scalar.kind == Kind::integer) return in_base_10(numeral_of(scalar), scalar);
  if (scalar.kind != Kind::real || !std::isfinite(to_double(scalar))) return std::string(scalar.text());
  const std::string shortest = format("{}", to_double(scalar));
  return shortest.find_first_of(".e") == std::string::npos ? shortest + ".0" : shortest;
}

bool has_leading_zero(std::string_view number) {
  ScalarCursor cursor(number);
  cursor.take_one_of("-+");
  if (!cursor.take('0')) return false;
  cursor.take_run_of("_");
  return cursor.take_digits();
}

}  // namespace lamina
