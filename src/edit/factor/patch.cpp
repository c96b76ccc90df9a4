#include "edit/factor/patch.hpp"

#include <algorithm>
#include <vector>

#include "read/equality.hpp"
#include "value/build.hpp"

namespace lamina::factoring {
namespace {

/// Finding the items to omit tries each against each.
constexpr std::size_t longest_list_for_omits = 1000;

const Node* tagged(Arena& arena, const Node& node, std::string_view tag) {
  Node* copy = shallow_copy(arena, node);
  copy->arena = 0;
  edit_extra(arena, *copy).layer_tag = tag;
  return copy;
}

/// With the tags that keep it as it is: a bare null would delete its key.
const Node* as_it_is(Arena& arena, const Node& node, bool is_in_list = false) {
  if (node.has(secret) && node.tag().empty()) return tagged(arena, node, "!secret");
  if (node.is_null())
    return is_in_list ? &node : tagged(arena, *make_scalar(arena, Kind::null, "null"), "!!null");
  if (!node.is_collection()) return &node;
  Draft copy(arena, node);
  if (node.is_list()) {
    for (const Node*& item : copy.items()) item = as_it_is(arena, *item, true);
  } else {
    for (Entry& entry : copy.entries()) entry.value = as_it_is(arena, *entry.value, is_in_list);
  }
  return copy.seal();
}

const Node* replacing(Arena& arena, const Node& wanted) {
  return tagged(arena, *as_it_is(arena, wanted), "!retain");
}

const Node* mapping_patch(Arena& arena, const Node& below, const Node& wanted, bool is_root) {
  std::vector<Entry> entries;
  std::size_t kept = 0;
  for (const auto& [key, value] : wanted.entries()) {
    const Node* under = below.find(*key);
    kept += under != nullptr ? 1 : 0;
    if (const Node* patch = patch_between(arena, under, *value)) entries.push_back({key, patch});
  }
  for (const auto& [key, value] : below.entries()) {
    if (wanted.find(*key) == nullptr) entries.push_back({key, make_scalar(arena, Kind::deletion, "")});
  }
  if (entries.empty()) return nullptr;
  const Node* patch = make_mapping(arena, entries);
  return !is_root && kept < below.size && wanted.values < patch->values ? replacing(arena, wanted) : patch;
}

using Items = std::span<const Node* const>;

bool same_item(const Node* left, const Node* right) { return equivalent(*left, *right); }

/// Whether `!omit` would take this item alone: it also matches by text, and by a part of a mapping.
bool can_omit(const Node& item, Items staying) {
  return item.is_scalar() && item.tag().empty() && !item.is_null() &&
         std::none_of(staying.begin(), staying.end(), [&](const Node* other) {
           return other->is_scalar() &&
                  (other->text() == item.text() || value_key(*other) == value_key(item));
         });
}

/// Null unless tags say it in fewer items than the whole list.
const Node* list_patch(Arena& arena, Items below, Items wanted) {
  if (below.empty()) return nullptr;
  const auto list = [&](Items items) { return as_it_is(arena, *make_list(arena, items)); };
  if (wanted.size() > below.size()) {
    const std::size_t extra = wanted.size() - below.size();
    if (std::ranges::equal(below, wanted.first(below.size()), same_item))
      return tagged(arena, *list(wanted.last(extra)), "!append");
    if (std::ranges::equal(below, wanted.last(below.size()), same_item))
      return tagged(arena, *list(wanted.first(extra)), "!prepend");
  }
  if (below.size() > longest_list_for_omits) return nullptr;
  std::vector<const Node*> staying;
  std::vector<const Node*> going;
  for (const Node* item : below)
    (staying.size() < wanted.size() && same_item(item, wanted[staying.size()]) ? staying : going)
        .push_back(item);
  if (going.size() >= staying.size()) return nullptr;
  std::vector<const Node*> items;
  for (const Node* item : going) {
    if (!can_omit(*item, staying)) return nullptr;
    items.push_back(tagged(arena, *item, "!omit"));
  }
  for (const Node* item : list(wanted.subspan(staying.size()))->items()) items.push_back(item);
  return make_list(arena, items);
}

}  // namespace

const Node* patch_between(Arena& arena, const Node* below, const Node& wanted) {
  if (below == nullptr) return as_it_is(arena, wanted);
  const bool is_plain = !wanted.has(secret) && wanted.tag().empty() && below->tag().empty();
  if (is_plain && below->is_mapping() && wanted.is_mapping())
    return mapping_patch(arena, *below, wanted, false);
  if (!holds_secret(wanted) && equivalent(*below, wanted)) return nullptr;
  const bool are_lists = is_plain && below->is_list() && wanted.is_list();
  const Node* patch = are_lists ? list_patch(arena, below->items(), wanted.items()) : nullptr;
  return patch != nullptr ? patch : as_it_is(arena, wanted);
}

const Node* layer_between(Arena& arena, const Node& below, const Node& wanted) {
  return mapping_patch(arena, below, wanted, true);
}

const Node* appending(Arena& arena, const Node& items) {
  return tagged(arena, *as_it_is(arena, items), "!append");
}

}  // namespace lamina::factoring
