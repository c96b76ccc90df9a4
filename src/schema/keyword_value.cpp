#include "schema/keyword_value.hpp"

#include <algorithm>

#include "read/scalar.hpp"
#include "value/format.hpp"
#include "value/suggest.hpp"

namespace lamina::schema {

void KeywordValue::expect(bool fits, std::string_view wanted, std::string hint) const {
  if (fits) return;
  fail(format("the schema's `{}` must be {}", name, wanted), {{node.origin, std::string(describe(node))}},
       std::move(hint));
}

bool KeywordValue::flag() const {
  expect(node.kind == Kind::boolean, "true or false");
  return is_true(node);
}

std::size_t KeywordValue::count() const {
  expect(node.is_number() && is_whole(node) && to_double(node) >= 0, "a whole number, 0 or more");
  return static_cast<std::size_t>(std::min<double>(to_double(node), UINT32_MAX));
}

Number KeywordValue::number() const {
  expect(node.is_number(), "a number");
  return Number(node);
}

std::string_view KeywordValue::text() const {
  expect(node.kind == Kind::string, "a string", node.is_blank() ? "quote a value that starts with `#`" : "");
  return node.text();
}

std::span<const Entry> KeywordValue::entries() const {
  expect(node.is_mapping(), "a mapping");
  return node.entries();
}

std::span<const Node* const> KeywordValue::key_names() const {
  expect(node.is_list(), "a list of keys",
         node.kind == Kind::boolean ? "list the key in the `required` of the mapping that holds it" : "");
  for (const Node* key : node.items()) part(*key).expect(key->is_scalar(), "a list of keys");
  return node.items();
}

Kinds KeywordValue::kinds() const {
  if (node.is_list() && node.size > 0) {
    Kinds all = 0;
    for (const Node* item : node.items()) all |= part(*item).kinds();
    return all;
  }
  expect(node.kind == Kind::string, "a type's name, or a list of them",
         node.is_null() && !node.is_blank() ? "write \"null\" in quotes" : "");
  std::vector<std::string_view> names;
  for (const TypeName& type : type_names) {
    if (type.name == node.text()) return type.kinds;
  }
  for (const TypeName& type : type_names) names.push_back(type.name);
  fail("the schema names an unknown type", {node.origin}, hint_among(node.text(), names));
}

Subschemas KeywordValue::subschemas() const {
  expect(node.is_list() && node.size > 0, "a list of one or more schemas");
  Subschemas all;
  for (const Node* item : node.items()) all.push_back(part(*item).subschema());
  return all;
}

}  // namespace lamina::schema
