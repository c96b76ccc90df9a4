#include "read/helm_yaml.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "read/binary.hpp"
#include "read/scalar.hpp"
#include "read/tags.hpp"
#include "value/build.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

constexpr double first_inexact_integer = 9007199254740992.0;

void become_helm_string(Arena& arena, Node& scalar, std::string_view text) {
  scalar.data = arena.copy(text).data();
  scalar.bytes = scalar.size = static_cast<std::uint32_t>(text.size());
  scalar.kind = Kind::string;
  scalar.style = Style::made;
  scalar.extra = nullptr;
  scalar.flags &= ~(holds_null | holds_uncomposed);
}

/// Go writes the shortest digits, with no exponent below 1e21.
std::string spelled_by_go(double number) {
  std::string text = format("{}", number);
  const std::size_t exponent = text.find("e+");
  if (exponent == std::string::npos || std::abs(number) >= 1e21) return text;
  const std::size_t digits = std::stoul(text.substr(exponent + 2)) + 1;
  text.erase(exponent);
  std::erase(text, '.');
  text.resize(digits + (number < 0 ? 1 : 0), '0');
  return text;
}

}  // namespace

void read_scalar_as_helm(Arena& arena, Node& scalar, std::string_view tag, const Origin& at) {
  constexpr std::string_view standard = "tag:yaml.org,2002:";
  constexpr auto types = std::to_array<std::string_view>({"int", "float", "bool", "null", "merge"});
  const std::string_view name = tag.starts_with(standard) ? tag.substr(standard.size()) : "";
  if (std::ranges::find(types, name) != types.end()) {
    apply_tag(arena, scalar, tag, at, {.dialect = Dialect::helm});
    if (scalar.is_null()) scalar.flags |= holds_null;
  } else if (!tag.empty()) {
    become_helm_string(arena, scalar, name == "binary" ? decoded_text(scalar) : std::string(scalar.text()));
  }
  if (!scalar.is_number()) return;
  const double number = to_double(scalar);
  if (!std::isfinite(number))
    fail("Helm cannot hold an infinity or a NaN", {at}, "quote it to make it a string");
  const bool may_change = scalar.kind == Kind::real || std::abs(number) >= first_inexact_integer;
  if (may_change && (!tag.empty() || scalar.text() != spelled_by_go(number)))
    scalar.flags |= holds_uncomposed;
}

void read_key_as_helm(Arena& arena, Node& key) {
  if (key.is_null()) fail("Helm takes no null for a key", {key.origin}, "quote it to make it a string");
  if (key.kind == Kind::string) return;
  become_helm_string(
      arena, key, key.kind == Kind::real ? format("{}", static_cast<float>(to_double(key))) : json_key(key));
}

const Node* number_as_helm(Arena& arena, const Node& number) {
  const std::string text = spelled_by_go(to_double(number));
  const bool is_whole = text.find_first_of(".e") == std::string::npos;
  Node* held = make_scalar(arena, is_whole ? Kind::integer : Kind::real, text, number.origin);
  held->dialect = Dialect::helm;
  held->flags |= number.flags & (secret | holds_marks);
  return held;
}

const Node* join_documents(Arena& arena, std::span<const Node* const> documents) {
  std::vector<const Node*> mappings;
  for (const Node* document : documents) {
    if (document->is_null()) continue;
    if (!document->is_mapping())
      fail(format("Helm expects a mapping, but this document is {}", describe(*document)),
           {document->origin});
    mappings.push_back(document);
  }
  if (mappings.size() < 2) return mappings.empty() ? nullptr : mappings.front();
  Node* list = make_list(arena, mappings, mappings.front()->origin);
  edit_extra(arena, *list).tag = documents_tag;
  list->flags |= holds_uncomposed;
  return list;
}

}  // namespace lamina
