#include "frontends/hiera/syntax.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>

#include "frontends/hiera/ruby.hpp"
#include "value/build.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"

namespace lamina::hiera {
namespace {

constexpr std::string_view white_space{" \t\n\v\f\r\0", 7};
constexpr std::string_view key_punctuation = "'\".";

/// How much of `text` its first segment takes; 0 if it starts with none.
std::size_t segment_length(std::string_view text) {
  const std::size_t open = text.find_first_not_of(white_space);
  if (open != std::string_view::npos && (text[open] == '"' || text[open] == '\'')) {
    const std::size_t close = text.find(text[open], open + 1);
    if (close == std::string_view::npos || close == open + 1) return 0;
    return std::min(text.find_first_not_of(white_space, close + 1), text.size());
  }
  return std::min(text.find_first_of(key_punctuation), text.size());
}

PathStep read_segment(std::string_view text) {
  if (text.starts_with('"') || text.starts_with('\'')) return {std::string(text.substr(1, text.size() - 2))};
  const std::string_view digits = text.substr(text.starts_with('+') || text.starts_with('-') ? 1 : 0);
  if (digits.empty() || digits.find_first_not_of("0123456789") != std::string_view::npos) {
    return {std::string(text)};
  }
  std::string key(digits.substr(std::min(digits.find_first_not_of('0'), digits.size() - 1)));
  if (text.starts_with('-') && key != "0") key.insert(0, 1, '-');
  std::size_t index = SIZE_MAX;  // stays so if it is negative or too large, and no list has that item
  std::from_chars(key.data(), key.data() + key.size(), index);
  return {std::move(key), index};
}

}  // namespace

std::string_view strip(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(white_space), text.size()));
  return text.substr(0, text.find_last_not_of(white_space) + 1);
}

std::string_view module_of(std::string_view key) {
  const std::size_t end = key.find("::");
  return key.substr(0, end == std::string_view::npos ? 0 : end);
}

Piece take_piece(std::string_view& text) {
  const std::size_t open = text.find("%{");
  const std::size_t close = text.find('}', open);
  if (close == std::string_view::npos) return {std::exchange(text, {})};
  const Piece piece{text.substr(0, open), strip(text.substr(open + 2, close - open - 2))};
  text.remove_prefix(close + 1);
  return piece;
}

bool names_nothing(std::string_view expression) {
  constexpr std::array<std::string_view, 6> empty = {"", "::", "\"\"", "''", "\"::\"", "'::'"};
  return std::ranges::find(empty, expression) != empty.end();
}

FunctionCall parse_call(std::string_view expression) {
  const std::size_t open =
      expression.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
  if (open != 0 && open != std::string_view::npos && expression.size() >= open + 5 &&
      expression[open] == '(' && expression.ends_with(')')) {
    const char quote = expression[open + 1];
    if ((quote == '"' || quote == '\'') && expression.find(quote, open + 2) == expression.size() - 2) {
      return {expression.substr(0, open), expression.substr(open + 2, expression.size() - open - 4), true};
    }
  }
  return {.argument = expression};
}

KeyPath split_key(std::string_view text, const Origin& origin) {
  if (text.find_first_of(key_punctuation) == std::string_view::npos) return {{std::string(text)}};
  KeyPath segments;
  while (true) {
    const std::size_t length = segment_length(text);
    if (length == 0 || (length < text.size() && text[length] != '.')) {
      fail("a name in `%{...}` has a stray dot or quote", {origin},
           "write `%{facts.a.b}` or `%{lookup('a.b')}`, with no space inside the brackets");
    }
    segments.push_back(read_segment(strip(text.substr(0, length))));
    check_limits(0, 0, segments.size() - 1, origin);
    if (length == text.size()) break;
    text.remove_prefix(length + 1);
  }
  if (segments.front().index) fail("a name in `%{...}` starts with a number", {origin}, "quote that part");
  return segments;
}

const Node* dig(const Node& value, std::span<const PathStep> segments, const Origin& origin) {
  const Node* node = &value;
  for (const PathStep& segment : segments) {
    if (is_nil(*node)) return nullptr;
    if (segment.index && is_array(*node)) {
      if (*segment.index >= node->size) return nullptr;
      node = node->items()[*segment.index];
    } else if (is_hash(*node)) {
      const Entry* entry = find_entry(*node, segment.key);
      if (entry == nullptr || entry->key->kind != (segment.index ? Kind::integer : Kind::string))
        return nullptr;
      node = entry->value;
    } else {
      fail(format("`%{{...}}` looks for `{}` in {}", segment.key, describe_type(*node)), {origin},
           "Puppet needs a mapping there");
    }
  }
  return node;
}

}  // namespace lamina::hiera
