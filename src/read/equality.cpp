#include "read/equality.hpp"

#include <algorithm>
#include <charconv>

#include "read/scalar.hpp"
#include "read/scalar/numeral.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

/// The significant digits of a JSON number and their exponent: `16e0` for `16`, `16.0` and `1.6e1`.
std::string normal_decimal(const std::string& json) {
  const std::size_t mark = std::min(json.find_first_of("eE"), json.size());
  std::int32_t written_exponent = 0;
  if (mark < json.size()) {
    const char* first = &json[mark + (json[mark + 1] == '+' ? 2 : 1)];
    if (std::from_chars(first, json.data() + json.size(), written_exponent).ec != std::errc{}) return json;
  }
  std::string digits = json.substr(0, mark);
  std::int64_t exponent = written_exponent;
  if (const std::size_t point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    exponent -= static_cast<std::int64_t>(digits.size() - point);
  }
  const std::size_t first = digits.find_first_not_of("-0");
  if (first == std::string::npos) return "0";
  const std::size_t end = digits.find_last_not_of('0') + 1;
  exponent += static_cast<std::int64_t>(digits.size() - end);
  return format("{}{}e{}", json[0] == '-' ? "-" : "", digits.substr(first, end - first), exponent);
}

std::string number_key(const Node& number) {
  const Numeral numeral = numeral_of(number);
  if (!numeral.is_convertible()) return format("{} in base {}", number.text(), int{numeral.base});
  const std::optional<std::string> json = json_number(number);
  return json ? normal_decimal(*json) : format("{}", to_double(number));
}

/// The tag, if it says more than the kind does: `!!binary` or `!!set`, but not `!!str`.
std::string_view telling_tag(const Node& node) {
  const std::string_view tag = node.tag();
  const bool has_subtypes = node.kind == Kind::string || node.is_list() || node.is_mapping();
  return !has_subtypes || tag == "!!str" || tag == "!!seq" || tag == "!!map" ? std::string_view{} : tag;
}

bool is_bare(const Node& scalar) { return scalar.style == Style::plain && scalar.tag().empty(); }

/// Only Ansible reads an inventory, and only Helm a chart, so what other readers make of a spelling is moot.
bool has_one_reader(const Node& leaf) {
  return leaf.dialect == Dialect::ansible || leaf.dialect == Dialect::helm;
}

/// The text, but one spelling for all the nulls, and for all the booleans, that no dialect doubts.
std::string_view telling_text(const Node& leaf) {
  if (leaf.kind != Kind::null && leaf.kind != Kind::boolean) return leaf.text();
  if (is_bare(leaf) && !has_one_reader(leaf) && dialects_disagree(leaf.text())) return leaf.text();
  if (leaf.is_null()) return "null";
  return is_true(leaf) ? "true" : "false";
}

bool equivalent_leaves(const Node& left, const Node& right) {
  if (telling_text(left) != telling_text(right)) return false;
  if (left.kind == Kind::string) {
    if (is_bare(left) == is_bare(right)) return true;
    const Node& bare = is_bare(left) ? left : right;
    return has_one_reader(bare) ? is_really_string(bare.text(), bare.dialect) : is_always_string(bare.text());
  }
  return !left.is_number() || left.dialect == right.dialect || number_key(left) == number_key(right);
}

bool equivalent_mappings(const Node& left, const Node& right) {
  if (left.size != right.size) return false;
  for (std::size_t i = 0; i < left.size; ++i) {
    const Entry& entry = left.entries()[i];
    const Entry& opposite = right.entries()[i];
    const Node* value = entry.key == opposite.key ? opposite.value : right.find(*entry.key);
    if (value == nullptr || !equivalent(*entry.value, *value)) return false;
  }
  return true;
}

std::uint64_t mix_hashes(std::uint64_t first, std::uint64_t second) {
  const std::uint64_t mixed = (first * 0x9E3779B97F4A7C15U + second) * 0xBF58476D1CE4E5B9U;
  return mixed ^ (mixed >> 31U);
}

std::uint64_t hash_text(std::string_view text) { return std::hash<std::string_view>{}(text); }

}  // namespace

std::string value_key(const Node& scalar) {
  if (scalar.is_null()) return "~";
  if (scalar.kind == Kind::boolean) return is_true(scalar) ? "true" : "false";
  return scalar.is_number() ? '#' + number_key(scalar) : '"' + std::string(scalar.text());
}

bool equivalent(const Node& left, const Node& right) {
  if (&left == &right) return true;
  if (left.kind != right.kind || telling_tag(left) != telling_tag(right)) return false;
  if (left.is_mapping()) return equivalent_mappings(left, right);
  if (!left.is_list()) return equivalent_leaves(left, right);
  return std::equal(left.items().begin(), left.items().end(), right.items().begin(), right.items().end(),
                    [](const Node* one, const Node* other) { return equivalent(*one, *other); });
}

std::uint64_t fingerprint(const Node& node, SharedMemo<std::uint64_t>* memo) {
  std::uint64_t hash = static_cast<std::uint64_t>(node.kind) + 1;
  if (!node.is_collection()) return mix_hashes(hash, hash_text(telling_text(node)));
  if (const std::uint64_t* known = memo != nullptr ? memo->find(node) : nullptr) return *known;
  if (node.is_list()) {
    for (const Node* item : node.items()) hash = mix_hashes(hash, fingerprint(*item, memo));
  } else {
    // A sum, so that the order does not count.
    for (const auto& [key, value] : node.entries())
      hash += mix_hashes(hash_text(key->text()), fingerprint(*value, memo));
  }
  if (memo != nullptr) memo->add(node, hash);
  return hash;
}

}  // namespace lamina
