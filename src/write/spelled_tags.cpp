#include "write/spelled_tags.hpp"

#include "value/build.hpp"
#include "value/excerpt.hpp"
#include "value/format.hpp"
#include "write/writer.hpp"

namespace lamina {
namespace {

const Node* make_spelled(Arena& arena, std::string_view text, const Origin& origin) {
  Node* string = make_string(arena, text, origin);
  edit_extra(arena, *string).tag = spelled_tag;
  return string;
}

std::string spelling_of_tag(Kind kind, std::string_view argument) {
  switch (kind) {
    case Kind::deletion:
      return "!delete";
    case Kind::ref:
      return format("!ref {}", argument);
    case Kind::required:
      return argument.empty() ? "!required" : format("!required \"{}\"", argument);
    case Kind::format:
      return argument == hidden_text ? format("!format {}", argument) : format("!format \"{}\"", argument);
    default:
      return kind == Kind::include_text ? "!text" : "!include";
  }
}

}  // namespace

const Node* spell_tag(Arena& arena, const Node& node, std::string_view argument) {
  return make_spelled(arena, spelling_of_tag(node.kind, argument), node.origin);
}

const Node* spell_omits(Arena& arena, const Node& list, std::span<const Node* const> values) {
  std::vector<const Node*> items(list.items().begin(), list.items().end());
  for (const Node* value : values)
    items.push_back(make_spelled(arena, "!omit " + to_flow(*value, value->dialect), value->origin));
  return make_list(arena, items, list.origin);
}

}  // namespace lamina
