#include <algorithm>

#include "hiera/rebuild.hpp"
#include "hiera/strategy.hpp"
#include "value/format.hpp"
#include "value/limits.hpp"

namespace lamina::hiera {
namespace {

using Items = std::vector<const Node*>;

/// What two lists have in common as Ruby objects.
enum class Sharing : std::uint8_t { nothing, items, all };

/// One of the values of a fold.
struct Turn {
  const Node* value;
  bool after_gap;  ///< the result so far has just met a file that lacks this place
};

/// The gem works in place, and merges what the lower mapping lacks with a shallow copy of itself. So even a
/// value that meets nothing has its lists tidied, and what lies deeper in it is merged with the very same
/// object.
class DeepMerge {
 public:
  DeepMerge(Arena& arena, const Strategy& strategy) : arena_(arena), strategy_(strategy) {}

  const Node* merge(const Node& higher, const Node& lower) {
    if (is_nil(higher)) return &lower;
    if (is_falsy(lower)) return &higher;
    if (is_hash(higher))
      return is_hash(lower) ? merge_hashes(higher, lower) : overwrite_with_hash(higher, lower);
    if (is_array(higher)) return merge_arrays(higher, lower, Sharing::nothing);
    return is_knockout(higher) ? make_string(arena_, "", higher.origin) : &higher;
  }

  /// The same as merging two at a time, which would copy the result for each of many files. It is right only
  /// without knockouts, where passing several gaps in a row is like passing one.
  const Node* fold(std::span<const Turn> turns, bool ends_in_gap) {
    const auto all = [&](auto is_kind) {
      return turns.size() > 2 &&
             std::ranges::all_of(turns, [&](const Turn& turn) { return is_kind(*turn.value); });
    };
    if (all(is_hash)) return fold_hashes(turns, ends_in_gap);
    if (all(is_array) && !strategy_.merge_hash_arrays && !strategy_.overwrite_arrays) {
      Items items;
      for (auto turn = turns.rbegin(); turn != turns.rend(); ++turn) {
        items.insert(items.end(), turn->value->items().begin(), turn->value->items().end());
      }
      remove_repeats(items);
      if (strategy_.sort_merged_arrays) sort(items);
      return list_like(arena_, *turns.front().value, items);
    }
    const Node* result = turns.front().value;
    for (const Turn& turn : turns.subspan(1))
      result = merge(turn.after_gap ? *merge_with_copy(*result) : *result, *turn.value);
    return ends_in_gap ? merge_with_copy(*result) : result;
  }

  [[nodiscard]] bool holds_knockout(const Node& node) const {
    if (!strategy_.knockout) return false;
    if (is_array(node))
      return std::ranges::any_of(node.items(), [&](const Node* item) { return holds_knockout(*item); });
    if (!is_hash(node)) return is_string(node) && (matches_knockout(node) || is_bare_prefix(node));
    return std::ranges::any_of(node.entries(),
                               [&](const Entry& entry) { return holds_knockout(*entry.value); });
  }

 private:
  const Node* fold_hashes(std::span<const Turn> turns, bool ends_in_gap) {
    Draft result(arena_, Kind::mapping, turns.front().value->origin);
    for (auto turn = turns.rbegin(); turn != turns.rend(); ++turn) {
      for (const Entry& entry : turn->value->entries()) store(result, entry);
    }
    struct Child {
      std::vector<Turn> turns;
      std::size_t last = 0;
    };
    const std::span<Entry> entries = result.entries();
    std::vector<Child> children(entries.size());
    for (std::size_t i = 0; i < turns.size(); ++i) {
      for (const auto& [key, value] : turns[i].value->entries()) {
        Child& child = children[static_cast<std::size_t>(result.find(*key) - entries.data())];
        if (!child.turns.empty() && is_falsy(*value)) continue;
        child.turns.push_back({value, turns[i].after_gap || child.last + 1 != i});
        child.last = i;
      }
    }
    for (std::size_t i = 0; i < entries.size(); ++i) {
      entries[i].value = fold(children[i].turns, ends_in_gap || children[i].last + 1 != turns.size());
    }
    return result.seal();
  }

  const Node* merge_hashes(const Node& higher, const Node& lower) {
    spend(higher.size + lower.size, higher);
    Draft result(arena_, Kind::mapping, higher.origin, std::max(higher.size, lower.size));
    for (const auto& [key, value] : lower.entries()) result.add(key, value);
    for (const auto& [key, value] : higher.entries()) {
      const Entry* below = result.find(*key);
      const bool meets = below != nullptr && !is_falsy(*below->value);
      store(result, {key, meets ? merge(*value, *below->value) : merge_with_copy(*value)});
    }
    return result.seal();
  }

  /// The gem replaces the lower value at the first key, and then goes on with the others.
  const Node* overwrite_with_hash(const Node& higher, const Node& lower) {
    if (higher.size == 0) return &lower;
    return map_entries(arena_, higher, [&](const Entry& entry) {
      return &entry == higher.entries().data() ? entry : Entry{entry.key, merge_with_itself(*entry.value)};
    });
  }

  const Node* merge_with_copy(const Node& value) {
    return is_array(value) ? merge_arrays(value, value, Sharing::items) : merge_with_itself(value);
  }

  const Node* merge_with_itself(const Node& value) {
    if (is_array(value)) return merge_arrays(value, value, Sharing::all);
    if (!is_hash(value)) return merge(value, value);
    return map_entries(arena_, value, [&](const Entry& entry) {
      return Entry{entry.key, merge_with_itself(*entry.value)};
    });
  }

  const Node* merge_arrays(const Node& higher, const Node& lower, Sharing sharing) {
    if (strategy_.overwrite_arrays) return &higher;
    spend(higher.size + lower.size, higher);
    Items added(higher.items().begin(), higher.items().end());
    if (!is_array(lower)) {
      std::erase_if(added, [&](const Node* item) { return is_string(*item) && matches_knockout(*item); });
      return list_like(arena_, higher, added);
    }
    Items items(lower.items().begin(), lower.items().end());
    if (strategy_.knockout && sharing == Sharing::all) {
      knock_out_in_place(items);
      added = items;
    } else if (strategy_.knockout) {
      knock_out(added, items);
    }

    const auto holds_hashes = [](const Items& list) {
      return std::ranges::all_of(list, [](const Node* item) { return is_hash(*item); });
    };
    if (strategy_.merge_hash_arrays && holds_hashes(added) && holds_hashes(items)) {
      for (std::size_t i = 0; i < added.size(); ++i) {
        if (i == items.size()) {
          items.push_back(added[i]);
        } else {
          items[i] = sharing != Sharing::nothing ? merge_with_itself(*added[i]) : merge(*added[i], *items[i]);
        }
      }
    } else {
      items.insert(items.end(), added.begin(), added.end());
      remove_repeats(items);
    }
    if (strategy_.sort_merged_arrays) sort(items);
    return list_like(arena_, higher, items);
  }

  [[nodiscard]] bool matches_knockout(const Node& string) const {
    return strategy_.knockout && strategy_.knockout->matches(string.text(), strategy_.origin);
  }
  [[nodiscard]] std::string knockout_target(const Node& string) const {
    return strategy_.knockout->remove_from(string.text(), strategy_.origin);
  }
  [[nodiscard]] bool is_knockout(const Node& node) const {
    return is_string(node) && matches_knockout(node) && knockout_target(node) != node.text();
  }
  /// The prefix alone removes every lower item.
  [[nodiscard]] bool is_bare_prefix(const Node& node) const {
    return is_string(node) && node.text() == strategy_.knockout_prefix->text();
  }

  void knock_out(Items& higher, Items& lower) const {
    if (std::erase_if(higher, [&](const Node* item) { return is_bare_prefix(*item); }) != 0) lower.clear();
    std::unordered_set<std::string> targets;
    std::erase_if(higher, [&](const Node* item) {
      if (!is_knockout(*item)) return false;
      targets.insert({std::string(item->text()), knockout_target(*item)});
      return true;
    });
    if (targets.empty()) return;
    std::erase_if(lower, [&](const Node* item) {
      return is_string(*item) && targets.contains(std::string(item->text()));
    });
  }

  /// Here the gem deletes from the list that Ruby's `delete_if` is compacting, so items shift under it and
  /// some are lost or passed over.
  void knock_out_in_place(Items& items) {
    if (std::ranges::any_of(items, [&](const Node* item) { return is_bare_prefix(*item); }))
      return items.clear();
    std::size_t read = 0;
    std::size_t kept = 0;
    for (; read < items.size(); ++read) {
      const Node* item = items[read];
      if (!is_knockout(*item)) {
        items[kept++] = item;
        continue;
      }
      const std::string target = knockout_target(*item);
      std::erase_if(items, [&](const Node* other) {
        return is_string(*other) && (other->text() == target || other->text() == item->text());
      });
      spend(items.size(), *item);
    }
    const auto at = [&](std::size_t index) {
      return items.begin() + static_cast<std::ptrdiff_t>(std::min(index, items.size()));
    };
    items.erase(at(kept), at(read));
  }

  void sort(Items& items) const {
    std::ranges::stable_sort(items, [&](const Node* left, const Node* right) {
      const std::partial_ordering order = compare(*left, *right);
      if (order == std::partial_ordering::unordered) {
        fail(format("`sort_merged_arrays` cannot order {} and {}", describe_type(*right),
                    describe_type(*left)),
             {right->origin, left->origin});
      }
      return std::is_lt(order);
    });
  }

  /// Steps that are merged again leave no trace in the result, so they get a bound of their own.
  void spend(std::size_t work, const Node& at) {
    work_ += work;
    if (work_ > 10 * limits::values) check_limits(limits::values + 1, 0, 0, at.origin);
  }

  Arena& arena_;
  const Strategy& strategy_;
  std::size_t work_ = 0;
};

}  // namespace

const Node* deep_merge(Arena& arena, const Strategy& strategy, std::span<const Node* const> values) {
  DeepMerge merger(arena, strategy);
  // Knockouts in the lowest value do nothing.
  const auto knocks_out = [&](const Node* value) { return merger.holds_knockout(*value); };
  if (values.size() > 2 && !strategy.reversed &&
      std::ranges::none_of(values.first(values.size() - 1), knocks_out)) {
    std::vector<Turn> turns;
    turns.reserve(values.size());
    for (const Node* value : values) turns.push_back({value, false});
    return merger.fold(turns, false);
  }
  const Node* result = values.front();
  for (const Node* lower : values.subspan(1)) {
    result = strategy.reversed ? merger.merge(*lower, *result) : merger.merge(*result, *lower);
  }
  return result;
}

}  // namespace lamina::hiera
