#include "hiera/ruby.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "read/scalar.hpp"
#include "value/build.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"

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

void append_quoted(std::string& out, std::string_view text) {
  constexpr std::string_view special = "\"\\\n\t\r\f\v\b\a\x1b";
  constexpr std::string_view letters = "\"\\ntrfvbae";
  out += '"';
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const auto next = static_cast<unsigned char>(i + 1 < text.size() ? text[i + 1] : 0);
    if (const auto at = special.find(text[i]); at != std::string_view::npos) {
      out += {'\\', letters[at]};
    } else if (byte == '#' && (next == '{' || next == '$' || next == '@')) {
      out += "\\#";
    } else if (byte < ' ' || byte == 0x7F) {
      out += format("\\u{:04X}", byte);
    } else if (byte == 0xC2 && next < 0xA0 && next != 0x85) {
      out += format("\\u{:04X}", next);
      ++i;
    } else if (text.substr(i, 3) == "\u2028" || text.substr(i, 3) == "\u2029") {
      out += text[i + 2] == '\xA8' ? "\\u2028" : "\\u2029";
      i += 2;
    } else {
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
    append_quoted(text, node.text());
  } else {
    append_text(text, node);
  }
}

std::partial_ordering compare_numbers(const Node& left, const Node& right) {
  const auto order = to_double(left) <=> to_double(right);
  if (std::is_neq(order) || left.kind != Kind::integer || right.kind != Kind::integer) return order;
  // Integers that one double cannot tell apart.
  std::string a = integer_text(left);
  std::string b = integer_text(right);
  if (a.starts_with('-')) a.swap(b);
  return a.size() != b.size() ? a.size() <=> b.size() : a <=> b;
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

bool is_falsy(const Node& node) {
  return !node.has(Flag::sensitive) && (node.is_null() || (node.kind == Kind::boolean && !is_true(node)));
}

std::string_view describe_type(const Node& node) {
  return node.has(Flag::sensitive) ? "a Sensitive value" : describe(node);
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

const Node* as_key(Arena& arena, const Node& scalar) {
  if (scalar.kind == Kind::string) {
    if (scalar.hash == hash_key(scalar.text())) return &scalar;
    Node* key = shallow_copy(arena, scalar);
    key->hash = hash_key(key->text());
    return key;
  }
  const bool infinite = scalar.kind == Kind::real && !std::isfinite(to_double(scalar));
  const std::string text = scalar.is_null() ? "null"
                           : infinite       ? std::string(scalar.text())
                                            : ruby_text(scalar);
  if (text == scalar.text() && scalar.hash == hash_key(text)) return &scalar;
  Node* key = make_scalar(arena, scalar.kind, text, scalar.origin);
  // Reports must still see what it is a copy of.
  key->flags |= scalar.flags & (Flag::aliased | Flag::anchored | Flag::secret);
  if (scalar.is_computed()) key->extra = scalar.extra;
  key->hash = hash_key(text);
  return key;
}

void check_same_key(const Node& left, const Node& right) {
  if (left.kind == right.kind) return;
  fail(format("Puppet would keep two keys `{}` in one mapping", left.text()),
       {{left.origin, std::string(describe(left))}, {right.origin, std::string(describe(right))}},
       "quote both, or neither");
}

const Node* find_non_data(const Node& node) {
  if (node.has(Flag::sensitive)) return &node;
  if (node.is_list()) {
    for (const Node* item : node.items()) {
      if (const Node* found = find_non_data(*item)) return found;
    }
  } else if (node.is_mapping()) {
    for (const auto& [key, value] : node.entries()) {
      if (key->kind != Kind::string) return key;
      if (const Node* found = find_non_data(*value)) return found;
    }
  }
  return nullptr;
}

std::partial_ordering compare(const Node& left, const Node& right) {
  if (is_string(left) && is_string(right)) return left.text() <=> right.text();
  if (is_array(left) && is_array(right)) {
    return std::lexicographical_compare_three_way(
        left.items().begin(), left.items().end(), right.items().begin(), right.items().end(),
        [](const Node* a, const Node* b) { return compare(*a, *b); });
  }
  if (left.is_number() && right.is_number() && !left.has(Flag::sensitive) && !right.has(Flag::sensitive)) {
    return compare_numbers(left, right);
  }
  return SameValue()(&left, &right) ? std::partial_ordering::equivalent : std::partial_ordering::unordered;
}

bool SameValue::operator()(const Node* left, const Node* right) const {
  if (left == right) return true;
  if (left->kind != right->kind || left->has(Flag::sensitive) != right->has(Flag::sensitive)) return false;
  switch (left->kind) {
    case Kind::null:
      return true;
    case Kind::string:
      return left->text() == right->text();
    case Kind::list:
      return std::ranges::equal(left->items(), right->items(), *this);
    case Kind::mapping:
      return left->size == right->size && std::ranges::all_of(left->entries(), [&](const Entry& entry) {
               const Entry* other = find_entry(*right, *entry.key);
               return other != nullptr && other->key->kind == entry.key->kind &&
                      (*this)(entry.value, other->value);
             });
    default:
      return text_of_scalar(*left) == text_of_scalar(*right);
  }
}

std::size_t SameValue::operator()(const Node* node) const {
  constexpr std::size_t odd = 0x9E3779B97F4A7C15;
  auto hash = static_cast<std::size_t>(node->kind);
  if (node->is_list()) {
    for (const Node* item : node->items()) hash = (hash + (*this)(item)) * odd;
  } else if (node->is_mapping()) {
    for (const auto& [key, value] : node->entries()) hash += ((*this)(key)*odd) ^ (*this)(value);
  } else if (node->kind == Kind::string) {
    hash += std::hash<std::string_view>()(node->text());
  } else {
    hash += std::hash<std::string>()(text_of_scalar(*node));
  }
  return hash;
}

void remove_repeats(std::vector<const Node*>& items) {
  if (items.size() < 2) return;
  ValueSet seen(items.size());
  std::erase_if(items, [&](const Node* item) { return !seen.insert(item).second; });
}

}  // namespace lamina::hiera
