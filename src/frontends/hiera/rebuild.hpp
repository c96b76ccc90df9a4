#pragma once

#include <algorithm>
#include <functional>
#include <optional>

#include "frontends/hiera/ruby.hpp"
#include "value/build.hpp"

/// Copy on change: these give back the node itself if `change` leaves all its children alone.
namespace lamina::hiera {

/// A list of these items, at the place of `model`.
inline const Node* list_like(Arena& arena, const Node& model, std::span<const Node* const> items) {
  return is_array(model) && std::ranges::equal(model.items(), items) ? &model
                                                                     : make_list(arena, items, model.origin);
}

template <typename Change>
const Node* map_items(Arena& arena, const Node& list, const Change& change) {
  std::optional<Draft> copy;
  for (std::size_t i = 0; i < list.size; ++i) {
    const Node* item = change(*list.items()[i]);
    if (item == list.items()[i]) continue;
    if (!copy) copy.emplace(arena, list);
    copy->items()[i] = item;
  }
  return copy ? copy->seal() : &list;
}

/// As in a Ruby hash, a key that comes up twice keeps its first place and its last value.
inline void store(Draft& mapping, const Entry& entry) {
  if (Entry* earlier = mapping.find(*entry.key)) {
    check_same_key(*earlier->key, *entry.key);
    earlier->value = entry.value;
  } else {
    mapping.add(entry.key, entry.value);
  }
}

template <typename Change>
const Node* map_entries(Arena& arena, const Node& mapping, const Change& change) {
  std::optional<Draft> copy;
  for (std::size_t i = 0; i < mapping.size; ++i) {
    const Entry& before = mapping.entries()[i];
    const Entry after = change(before);
    if (!copy) {
      if (after.key == before.key && after.value == before.value) continue;
      copy.emplace(arena, Kind::mapping, mapping.origin, mapping.size);
      for (const Entry& earlier : mapping.entries().first(i)) copy->add(earlier.key, earlier.value);
    }
    store(*copy, after);
  }
  return copy ? copy->seal() : &mapping;
}

/// Changes a list's items or a mapping's values.
template <typename Change>
const Node* map_values(Arena& arena, const Node& parent, Change change) {
  if (parent.is_list()) return map_items(arena, parent, std::ref(change));
  return map_entries(arena, parent, [&](const Entry& entry) {
    return Entry{entry.key, change(*entry.value)};
  });
}

}  // namespace lamina::hiera
