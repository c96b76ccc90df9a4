#include "present/record.hpp"

#include <optional>

#include "read/scalar.hpp"
#include "value/shared_memo.hpp"

namespace lamina {
namespace {

/// A report does not fail for a number that JSON cannot give: it has the text instead.
const Node* with_json_numbers(Arena& arena, const Node& node) {
  if (node.has(unsettled) || (node.kind == Kind::real && !json_number(node)))
    return make_string(arena, node.text(), node.origin);
  if (!node.is_collection()) return &node;
  thread_local SharedMemo<bool> already_fit;
  if (already_fit.find(node) != nullptr) return &node;
  std::optional<Draft> copy;
  for (std::size_t at = 0; at < node.size; ++at) {
    const Node* fit = with_json_numbers(arena, *node.child(at));
    if (fit == node.child(at)) continue;
    if (!copy) copy.emplace(arena, node);
    (node.is_list() ? copy->items()[at] : copy->entries()[at].value) = fit;
  }
  if (copy) return copy->seal();
  already_fit.add(node, true);
  return &node;
}

}  // namespace

Record& Record::add(std::string_view name, const Node* node) {
  entries_.push_back({make_key(arena_, name), node});
  return *this;
}

Record& Record::text(std::string_view name, std::string_view text) {
  return add(name, make_string(arena_, text));
}

Record& Record::number(std::string_view name, std::size_t number) {
  return add(name, make_scalar(arena_, Kind::integer, std::to_string(number)));
}

Record& Record::flag(std::string_view name, bool flag) {
  return add(name, make_scalar(arena_, Kind::boolean, flag ? "true" : "false"));
}

Record& Record::texts(std::string_view name, const std::vector<std::string>& texts) {
  return list(name, texts, [](Arena& arena, const std::string& text) { return make_string(arena, text); });
}

Record& Record::list(std::string_view name, const std::vector<const Node*>& items) {
  return add(name, make_list(arena_, items));
}

Record& Record::value(std::string_view name, Shown value) {
  return add(name,
             value != nullptr ? with_json_numbers(arena_, *value) : make_scalar(arena_, Kind::null, "null"));
}

Record& Record::place(const Origin& origin) {
  if (origin.source == nullptr) return value("file", nullptr).value("line", nullptr).value("column", nullptr);
  return text("file", origin.source->name).number("line", origin.line).number("column", origin.column);
}

}  // namespace lamina
