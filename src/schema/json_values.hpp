#pragma once

#include <compare>
#include <optional>
#include <utility>

#include "value/node.hpp"

// Our values as JSON Schema sees them: `0x10`, `16` and `16.0` are one number, with any number of digits.
namespace lamina::schema {

struct Number {
  explicit Number(const Node& number);

  const Node* node;
  double nearest;
};

/// Exact. Unordered for a NaN.
std::partial_ordering compare(const Number& left, const Number& right);

bool is_whole(const Node& number);
/// In decimal, so that 0.07 is a multiple of 0.01. The divisor is positive.
bool is_multiple(const Node& number, const Node& divisor);

bool same_json(const Node& left, const Node& right);
/// The positions of the first item that repeats another, and of that other.
std::optional<std::pair<std::size_t, std::size_t>> find_repeat(const Node& list);

}  // namespace lamina::schema
