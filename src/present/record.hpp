#pragma once

#include <string>
#include <vector>

#include "secrets/shown.hpp"

namespace lamina {

/// Builds one mapping of a report's tree, a field at a time.
class Record {
 public:
  explicit Record(Arena& arena) : arena_(arena) {}

  Record& text(std::string_view name, std::string_view text);
  Record& number(std::string_view name, std::size_t number);
  Record& flag(std::string_view name, bool flag);
  Record& texts(std::string_view name, const std::vector<std::string>& texts);
  Record& list(std::string_view name, const std::vector<const Node*>& items);
  /// `convert` takes the arena and an item, and gives its node.
  template <typename Item, typename Convert>
  Record& list(std::string_view name, const std::vector<Item>& items, const Convert& convert) {
    Draft nodes(arena_, Kind::list, {}, items.size());
    for (const Item& item : items) nodes.push_back(convert(arena_, item));
    return add(name, nodes.seal());
  }
  /// A user's value, or null for none. `.inf` and `.nan` become strings, which JSON can hold.
  Record& value(std::string_view name, Shown value);
  Record& record(std::string_view name, const Node* built) { return add(name, built); }
  /// `file`, `line` and `column`, or nulls.
  Record& place(const Origin& origin);

  [[nodiscard]] const Node* build() const { return make_mapping(arena_, entries_); }

 private:
  Record& add(std::string_view name, const Node* node);

  Arena& arena_;
  std::vector<Entry> entries_;
};

}  // namespace lamina
