#include "lamina/value.hpp"

#include <charconv>

#include "api/access.hpp"
#include "os/thread.hpp"
#include "read/scalar.hpp"
#include "value/format.hpp"
#include "write/writer.hpp"

namespace lamina {
namespace {

[[noreturn]] void refuse_value(const Node& node, std::string title, std::string hint = {}) {
  throw to_error({Diagnostic{std::move(title), {node.origin}, std::move(hint)}});
}

void expect_value(const Node& node, bool fits, std::string_view wanted) {
  if (!fits) refuse_value(node, format("expected {}, saw {}", wanted, describe(node)));
}

std::string write_value(const Node& node, const WriteOptions& options) {
  return throwing_errors([&] { return os::with_enough_stack([&] { return to_text(node, options); }); });
}

}  // namespace

Value ValueAccess::make(const Tree& tree, Dialect dialect) {
  Value value;
  value.node_ = {tree.arena, tree.root};
  value.dialect_ = dialect;
  return value;
}

Value ValueAccess::inside(const Value& parent, const Node& node) {
  Value value;
  value.node_ = {parent.node_, &node};
  value.dialect_ = parent.dialect_;
  return value;
}

const Node& ValueAccess::node(const Value& value) {
  static constexpr Node null{.size = 4, .data = "null"};
  return value.node_ ? *static_cast<const Node*>(value.node_.get()) : null;
}

Value::Value() = default;

Value::Type Value::type() const {
  static_assert(static_cast<int>(Type::mapping) == static_cast<int>(Kind::mapping), "they share an order");
  return static_cast<Type>(ValueAccess::node(*this).kind);
}

Location Value::origin() const {
  const Origin& at = ValueAccess::node(*this).origin;
  return at.source != nullptr ? Location{at.source->name, at.line, at.column} : Location{};
}

bool Value::as_bool() const {
  const Node& node = ValueAccess::node(*this);
  expect_value(node, node.kind == Kind::boolean, "a boolean");
  return is_true(node);
}

std::int64_t Value::as_int() const {
  const Node& node = ValueAccess::node(*this);
  if (node.kind == Kind::real) refuse_value(node, "expected an integer, saw a real number");
  expect_value(node, node.kind == Kind::integer, "an integer");
  throwing_errors([&] { require_settled(node); });
  const std::string digits = json_number(node).value_or("");
  std::int64_t number = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), number).ec != std::errc{})
    refuse_value(node, "this integer does not fit in 64 bits");
  return number;
}

double Value::as_double() const {
  const Node& node = ValueAccess::node(*this);
  expect_value(node, node.is_number(), "a number");
  throwing_errors([&] { require_settled(node); });
  return to_double(node);
}

std::string Value::as_string() const {
  const Node& node = ValueAccess::node(*this);
  expect_value(node, node.kind == Kind::string, "a string");
  return std::string(node.text());
}

std::string Value::text() const {
  const Node& node = ValueAccess::node(*this);
  expect_value(node, node.is_scalar(), "a scalar");
  return std::string(node.text());
}

std::vector<Value> Value::items() const {
  const Node& node = ValueAccess::node(*this);
  expect_value(node, node.is_list(), "a list");
  std::vector<Value> result;
  result.reserve(node.size);
  for (const Node* item : node.items()) result.push_back(ValueAccess::inside(*this, *item));
  return result;
}

std::vector<std::pair<std::string, Value>> Value::entries() const {
  const Node& node = ValueAccess::node(*this);
  expect_value(node, node.is_mapping(), "a mapping");
  std::vector<std::pair<std::string, Value>> result;
  result.reserve(node.size);
  for (const auto& [key, value] : node.entries())
    result.emplace_back(key->text(), ValueAccess::inside(*this, *value));
  return result;
}

std::optional<Value> Value::find(std::string_view key_path) const {
  const KeyPath path = throwing_errors([&] { return parse_key_path(key_path); });
  const Node* found = find_path(ValueAccess::node(*this), path);
  return found != nullptr ? std::optional(ValueAccess::inside(*this, *found)) : std::nullopt;
}

Value Value::at(std::string_view key_path) const {
  if (std::optional<Value> found = find(key_path)) return *found;
  const Node& node = ValueAccess::node(*this);
  refuse_value(node, format("no such key: `{}`", key_path), missing_key_hint(node, parse_key_path(key_path)));
}

std::string Value::to_yaml() const { return write_value(ValueAccess::node(*this), {Format::yaml, dialect_}); }

std::string Value::to_json() const { return write_value(ValueAccess::node(*this), {Format::json, dialect_}); }

}  // namespace lamina
