#include "model/shapes.hpp"

#include <algorithm>

#include "read/scalar.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"
#include "value/suggest.hpp"

namespace lamina {

void expect_shape(bool fits, const Node& node, std::string_view what, std::string_view wanted) {
  if (!fits) fail(format("{} must be {}, but this is {}", what, wanted, describe(node)), {node.origin});
}

void expect_word(const Node& word, std::string_view what, const Words& known) {
  if (std::find(known.begin(), known.end(), word.text()) != known.end()) return;
  fail(format("unknown {} `{}`", what, word.text()), {word.origin}, hint_among(word.text(), known));
}

void expect_keys(const Node& mapping, std::string_view what, const Words& known) {
  expect_shape(mapping.is_mapping(), mapping, what, "a mapping");
  for (const Entry& entry : mapping.entries()) expect_word(*entry.key, "key", known);
}

const Node* given(const Node& mapping, std::string_view key) {
  const Node* value = mapping.find(key);
  return value != nullptr && !value->is_null() ? value : nullptr;
}

const Node* given_text(const Node& mapping, std::string_view key) {
  const Node* value = given(mapping, key);
  if (value != nullptr)
    expect_shape(value->is_scalar() && value->size > 0, *value, format("`{}`", key), "a name");
  return value;
}

bool given_flag(const Node& mapping, std::string_view key) {
  const Node* value = given(mapping, key);
  if (value == nullptr) return false;
  const auto flag = value->is_scalar() ? read_boolean(value->text(), Dialect::salt) : std::nullopt;
  expect_shape(flag.has_value(), *value, format("`{}`", key), "true or false");
  return flag == true;
}

}  // namespace lamina
