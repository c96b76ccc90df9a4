#include "present/record.hpp"

#include <algorithm>

#include "read/scalar.hpp"

namespace lamina {
namespace {

/// A report does not fail for a number that JSON cannot give: it has the text instead.
const Node* with_json_numbers(Arena& arena, const Node& node) {
  if (node.has(unsettled) || (node.kind == Kind::real && !json_number(node)))
    return make_string(arena, node.text(), node.origin);
  bool is_changed = false;
  const auto convert = [&](const Node*& child) {
    const Node* fit = with_json_numbers(arena, *child);
    is_changed |= fit != child;
    child = fit;
  };
  if (node.is_list()) {
    std::vector<const Node*> items(node.items().begin(), node.items().end());
    std::for_each(items.begin(), items.end(), convert);
    if (is_changed) return make_list(arena, items, node.origin);
  } else if (node.is_mapping()) {
    std::vector<Entry> entries(node.entries().begin(), node.entries().end());
    for (Entry& entry : entries) convert(entry.value);
    if (is_changed) return make_mapping(arena, entries, node.origin);
  }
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

Record& Record::value(std::string_view name, const Node* value) {
  return add(name,
             value != nullptr ? with_json_numbers(arena_, *value) : make_scalar(arena_, Kind::null, "null"));
}

Record& Record::place(const Origin& origin) {
  if (origin.source == nullptr) return value("file", nullptr).value("line", nullptr).value("column", nullptr);
  return text("file", origin.source->name).number("line", origin.line).number("column", origin.column);
}

}  // namespace lamina
