#include "frontends/hiera/ruby.hpp"

#include <algorithm>
#include <cmath>
#include <compare>
#include <memory_resource>
#include <unordered_set>

#include "frontends/hiera/ruby_text.hpp"
#include "read/scalar.hpp"
#include "value/build.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"

namespace lamina::hiera {
namespace {

std::partial_ordering compare_numbers(const Node& left, const Node& right) {
  const auto order = to_double(left) <=> to_double(right);
  if (std::is_neq(order) || left.kind != Kind::integer || right.kind != Kind::integer) return order;
  // Integers that one double cannot tell apart.
  std::string a = ruby_text(left);
  std::string b = ruby_text(right);
  if (a.starts_with('-')) a.swap(b);
  return a.size() != b.size() ? a.size() <=> b.size() : a <=> b;
}

/// Ruby's `<=>`.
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

}  // namespace

bool is_falsy(const Node& node) {
  return !node.has(Flag::sensitive) && (node.is_null() || (node.kind == Kind::boolean && !is_true(node)));
}

std::string_view describe_type(const Node& node) {
  return node.has(Flag::sensitive) ? "a Sensitive value" : describe(node);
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
      return ruby_text(*left) == ruby_text(*right);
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
    hash += std::hash<std::string>()(ruby_text(*node));
  }
  return hash;
}

void remove_repeats(Items& items) {
  if (items.size() < 2) return;
  std::pmr::monotonic_buffer_resource memory;
  std::pmr::unordered_set<const Node*, SameValue, SameValue> seen(items.size(), &memory);
  std::erase_if(items, [&](const Node* item) {
    check_limits(seen.size(), 0, 0, item->origin);
    return !seen.insert(item).second;
  });
}

void sort_items(Items& items) {
  std::ranges::stable_sort(items, [](const Node* left, const Node* right) {
    const std::partial_ordering order = compare(*left, *right);
    if (order == std::partial_ordering::unordered) {
      fail(format("`sort_merged_arrays` cannot order {} and {}", describe_type(*right), describe_type(*left)),
           {right->origin, left->origin});
    }
    return std::is_lt(order);
  });
}

}  // namespace lamina::hiera
