#include "schema/json_values.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <unordered_map>

#include "read/equality.hpp"
#include "read/scalar.hpp"

namespace lamina::schema {
namespace {

/// A double holds every decimal of this many digits.
constexpr std::size_t safe_digits = 15;
constexpr std::size_t most_divisor_digits = 18;

/// `digits` times ten to the `exponent`, less its sign. The digits start and end with no 0; zero has none.
struct Decimal {
  std::string digits;
  std::int64_t exponent = 0;
};

/// Nothing for an infinity, a NaN, or an exponent beyond reason.
std::optional<Decimal> to_decimal(const Node& number) {
  const std::string key = value_key(number);  // `#-16e3`
  if (key == "#0") return Decimal{};
  const std::size_t first = key.find_first_not_of("#-");
  const std::size_t mark = key.find_first_not_of("0123456789", first);
  if (mark == std::string::npos || mark == first || key[mark] != 'e') return std::nullopt;
  Decimal decimal{key.substr(first, mark - first)};
  std::int32_t exponent = 0;
  if (std::from_chars(&key[mark + 1], key.data() + key.size(), exponent).ec != std::errc{})
    return std::nullopt;
  decimal.exponent = exponent;
  return decimal;
}

std::strong_ordering compare_sizes(const Decimal& left, const Decimal& right) {
  if (left.digits.empty() || right.digits.empty()) return left.digits.size() <=> right.digits.size();
  const auto order = left.exponent + std::ssize(left.digits) <=> right.exponent + std::ssize(right.digits);
  return std::is_neq(order) ? order : left.digits.compare(right.digits) <=> 0;
}

double nearest_double(const Node& number) {
  const std::string_view text = number.text();
  // Every dialect reads plain digits alike, unless the first is 0.
  if (!text.empty() && text.size() <= safe_digits && text[0] > '0') {
    std::int64_t whole = 0;
    const char* const end = text.data() + text.size();
    if (std::from_chars(text.data(), end, whole).ptr == end) return static_cast<double>(whole);
  }
  return to_double(number);
}

std::size_t hash_json(const Node& node) {
  constexpr std::size_t odd = 0x9E3779B1U;
  std::size_t hash = node.size;
  if (node.is_list()) {
    for (const Node* item : node.items()) hash = hash * odd + hash_json(*item);
  } else if (node.is_mapping()) {
    for (const auto& [key, value] : node.entries()) hash += (key->hash | 1U) * hash_json(*value);
  } else if (node.kind == Kind::string) {
    hash = std::hash<std::string_view>{}(node.text());
  } else {
    hash = std::hash<std::string>{}(value_key(node));
  }
  return hash;
}

}  // namespace

Number::Number(const Node& number) : node(&number), nearest(nearest_double(number)) {}

std::partial_ordering compare(const Number& left, const Number& right) {
  const std::partial_ordering rough = left.nearest <=> right.nearest;
  if (std::is_neq(rough) || left.node->text() == right.node->text()) return rough;
  const std::optional<Decimal> one = to_decimal(*left.node);
  const std::optional<Decimal> other = to_decimal(*right.node);
  if (!one || !other) return rough;
  const bool is_negative = std::signbit(one->digits.empty() ? right.nearest : left.nearest);
  return is_negative ? compare_sizes(*other, *one) : compare_sizes(*one, *other);
}

bool is_whole(const Node& number) {
  if (number.kind == Kind::integer) return true;
  const std::optional<Decimal> decimal = to_decimal(number);
  return decimal && decimal->exponent >= 0;
}

bool is_multiple(const Node& number, const Node& divisor) {
  const std::optional<Decimal> top = to_decimal(number);
  const std::optional<Decimal> bottom = to_decimal(divisor);
  if (!top || !bottom) return false;
  if (top->digits.empty()) return true;
  if (top->exponent < bottom->exponent) return false;
  if (bottom->digits.size() > most_divisor_digits)
    return std::fmod(to_double(number), to_double(divisor)) == 0;

  const std::uint64_t modulus = std::stoull(bottom->digits);
  // The modulus has fewer than 64 factors of 2 or 5, so more zeros than that change nothing.
  const auto zeros = static_cast<std::size_t>(std::min<std::int64_t>(top->exponent - bottom->exponent, 64));
  std::uint64_t rest = 0;
  for (const char digit : top->digits + std::string(zeros, '0')) rest = (rest * 10 + (digit - '0')) % modulus;
  return rest == 0;
}

bool same_json(const Node& left, const Node& right) {
  if (left.is_number() && right.is_number()) return std::is_eq(compare(Number(left), Number(right)));
  if (left.kind != right.kind) return false;
  if (left.is_null()) return true;
  if (left.kind == Kind::boolean) return is_true(left) == is_true(right);
  if (left.size != right.size) return false;
  if (left.is_list()) {
    return std::equal(left.items().begin(), left.items().end(), right.items().begin(),
                      [](const Node* one, const Node* other) { return same_json(*one, *other); });
  }
  if (!left.is_mapping()) return left.text() == right.text();
  return std::all_of(left.entries().begin(), left.entries().end(), [&](const Entry& entry) {
    const Node* other = right.find(*entry.key);
    return other != nullptr && same_json(*entry.value, *other);
  });
}

std::optional<std::pair<std::size_t, std::size_t>> find_repeat(const Node& list) {
  std::unordered_multimap<std::size_t, std::size_t> earlier;
  for (std::size_t at = 0; at < list.size; ++at) {
    const std::size_t hash = hash_json(*list.child(at));
    for (auto [like, end] = earlier.equal_range(hash); like != end; ++like) {
      if (same_json(*list.child(at), *list.child(like->second))) return std::pair(at, like->second);
    }
    earlier.emplace(hash, at);
  }
  return std::nullopt;
}

}  // namespace lamina::schema
