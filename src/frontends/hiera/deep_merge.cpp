#include "frontends/hiera/deep_merge.hpp"

#include <algorithm>
#include <array>

#include "frontends/hiera/rebuild.hpp"

namespace lamina::hiera {
namespace {

/// A value, and the step of the gem's fold at which it comes in. A step between two turns is a gap.
struct Turn {
  const Node* value;
  std::size_t step;
};
using Turns = std::span<Turn>;

/// A value for one place in a reversed merge.
struct Arrival {
  const Node* value;
  bool is_first;  ///< it is a part of what the others go over
  bool is_in_hash;
};

Items copy_items(const Node& list) { return {list.items().begin(), list.items().end()}; }

bool holds_only_hashes(std::span<const Node* const> items) {
  return std::ranges::all_of(items, [](const Node* item) { return is_hash(*item); });
}

class DeepMerge {
 public:
  DeepMerge(Arena& arena, Budget& budget, const Strategy& strategy)
      : arena_(arena), budget_(budget), strategy_(strategy), knockout_(strategy.knockout) {}

  /// One place's value just before step `end`. `parent` has the turns of the mapping around it.
  const Node* fold(Turns turns, Turns parent, std::size_t end) {
    std::size_t passes = 0;
    while (turns.size() > 1) {
      const auto others = std::ranges::find_if(turns, [](const Turn& turn) { return !is_hash(*turn.value); });
      if (others - turns.begin() > 1) {
        count_pass(passes, *turns[0].value);
        const std::size_t stop = others == turns.end() ? end : others->step;
        others[-1] = {fold_hashes({turns.begin(), others}, stop), stop - 1};
        turns = {others - 1, turns.end()};
        continue;
      }
      turns[0] = {after_gaps(turns[0], parent, turns[1].step), turns[1].step - 1};
      if (is_array(*turns[0].value) && is_array(*turns[1].value) && !strategy_.overwrite_arrays) {
        count_pass(passes, *turns[0].value);
        turns = fold_lists(turns);
      } else {
        turns[1].value = overwrite(*turns[0].value, *turns[1].value);
        turns = turns.subspan(1);
      }
    }
    return after_gaps(turns[0], parent, end);
  }

  /// For `reverse_deep`: each value goes over the result so far, which it meets only at the keys that it has.
  const Node* fold_reversed(std::span<const Arrival> values) {
    const Node* result = nullptr;
    std::size_t passes = 0;
    while (!values.empty()) {
      const Arrival& next = values.front();
      const auto is_like_result = [&](const Arrival& arrival) {
        if (is_hash(*result)) return is_hash(*arrival.value);
        return is_array(*result) && is_array(*arrival.value) && !knockout_ && !strategy_.merge_hash_arrays &&
               !strategy_.overwrite_arrays;
      };
      if (result == nullptr || (is_falsy(*result) && next.is_in_hash)) {
        // To the gem, a null or false there is a missing key, for which it merges the value with a copy.
        std::array<Turn, 1> alone{{{next.value, 0}}};
        std::array<Turn, 1> gap{{{nullptr, 1}}};
        result = next.is_first ? next.value : fold(alone, gap, 2);
        values = values.subspan(1);
      } else if (const auto run =
                     values.first(std::ranges::find_if_not(values, is_like_result) - values.begin());
                 !run.empty()) {
        count_pass(passes, *result);
        result = is_hash(*result) ? fold_reversed_hashes(*result, run) : join_reversed_lists(*result, run);
        values = values.subspan(run.size());
      } else {
        if (result->is_collection()) count_pass(passes, *result);
        std::array<Turn, 2> pair{{{next.value, 0}, {result, 1}}};
        result = fold(pair, {}, pair.size());
        values = values.subspan(1);
      }
    }
    return result;
  }

 private:
  /// Values that cannot be merged at once each cost a pass over the result so far, which is quadratic. Such a
  /// pass copies and hashes, so it counts several times, and a long run of them meets the limit soon.
  void count_pass(std::size_t& passes, const Node& so_far) {
    constexpr std::size_t usual_passes = 8;
    constexpr std::size_t work_for_value = 8;
    if (++passes > usual_passes) budget_.work(work_for_value * so_far.values, so_far.origin);
  }

  const Node* fold_reversed_hashes(const Node& start, std::span<const Arrival> run) {
    Draft result(arena_, Kind::mapping, run.back().value->origin, start.size);
    std::vector<std::vector<Arrival>> children;
    const auto add = [&](const Node& hash, bool is_first) {
      budget_.work(hash.size, hash.origin);
      for (const Entry& entry : hash.entries()) {
        store(result, entry);
        children.resize(result.entries().size());
        children[static_cast<std::size_t>(result.find(*entry.key) - result.entries().data())].push_back(
            {entry.value, is_first, true});
      }
    };
    add(start, true);
    for (const Arrival& arrival : run) add(*arrival.value, false);
    for (std::size_t i = 0; i < children.size(); ++i) result.entries()[i].value = fold_reversed(children[i]);
    return result.seal();
  }

  const Node* join_reversed_lists(const Node& start, std::span<const Arrival> run) {
    budget_.walk(start);
    Items items = copy_items(start);
    for (const Arrival& arrival : run) {
      budget_.walk(*arrival.value);
      items.insert(items.end(), arrival.value->items().begin(), arrival.value->items().end());
    }
    remove_repeats(items);
    return finish_list(*run.back().value, items);
  }

  const Node* fold_hashes(Turns turns, std::size_t end) {
    Draft result(arena_, Kind::mapping, turns.front().value->origin, turns.back().value->size);
    for (auto turn = turns.rbegin(); turn != turns.rend(); ++turn) {
      budget_.work(turn->value->size, turn->value->origin);
      for (const Entry& entry : turn->value->entries()) store(result, entry);
    }
    const std::span<Entry> entries = result.entries();
    std::vector<std::vector<Turn>> children(entries.size());
    for (const Turn& turn : turns) {
      for (const auto& [key, value] : turn.value->entries()) {
        std::vector<Turn>& child = children[static_cast<std::size_t>(result.find(*key) - entries.data())];
        // To the gem, a lower null or false is a missing key.
        if (child.empty() || !is_falsy(*value)) child.push_back({value, turn.step});
      }
    }
    for (std::size_t i = 0; i < entries.size(); ++i) entries[i].value = fold(children[i], turns, end);
    return result.seal();
  }

  /// Merges the first two lists, and as many more as can be taken at once. Gives the turns that are left, of
  /// which the first is the result.
  Turns fold_lists(Turns turns) {
    std::vector<Items> lists{copy_items(*turns[0].value)};
    const auto take_next = [&] {
      lists.push_back(copy_items(*turns[lists.size()].value));
      if (knockout_) knockout_->apply(lists.end()[-2], lists.back());
    };
    const auto has_next = [&] { return lists.size() < turns.size() && is_array(*turns[lists.size()].value); };
    take_next();

    Items items;
    if (merges_by_index(lists[0]) && merges_by_index(lists[1])) {
      while (has_next() && merges_by_index(turns[lists.size()].value->items()) &&
             !strategy_.sort_merged_arrays)
        take_next();
      items = fold_by_index(lists, turns);
    } else {
      // A knockout stays in the result until the next list spends it, so a gap or a sort would see it.
      const auto is_settled = [&] {
        const bool has_gap = turns[lists.size()].step != turns[lists.size() - 1].step + 1;
        return !knockout_ || !(has_gap || strategy_.sort_merged_arrays) || !knockout_->is_among(lists.back());
      };
      while (has_next() && !merges_by_index(lists[0]) && is_settled()) take_next();
      for (const Turn& turn : turns.first(lists.size())) budget_.walk(*turn.value);
      for (auto list = lists.rbegin(); list != lists.rend(); ++list)
        items.insert(items.end(), list->begin(), list->end());
      remove_repeats(items);
    }
    turns[lists.size() - 1].value = finish_list(*turns[0].value, items);
    return turns.subspan(lists.size() - 1);
  }

  [[nodiscard]] bool merges_by_index(std::span<const Node* const> items) const {
    return strategy_.merge_hash_arrays && holds_only_hashes(items);
  }

  /// A list that is too short leaves an item alone, so only the lists' own gaps are steps for it.
  Items fold_by_index(const std::vector<Items>& lists, Turns turns) {
    std::vector<std::vector<Turn>> children;
    std::size_t gaps = 0;
    for (std::size_t i = 0; i < lists.size(); ++i) {
      budget_.work(lists[i].size(), turns[i].value->origin);
      gaps = turns[i].step - turns[0].step - i;
      children.resize(std::max(children.size(), lists[i].size()));
      for (std::size_t index = 0; index < lists[i].size(); ++index)
        children[index].push_back({lists[i][index], gaps + children[index].size()});
    }
    Items items;
    for (std::vector<Turn>& child : children) items.push_back(fold(child, {}, gaps + child.size()));
    return items;
  }

  /// For values that are not both mappings or both lists.
  const Node* overwrite(const Node& higher, const Node& lower) {
    if (is_nil(higher)) return &lower;
    if (is_falsy(lower)) return &higher;
    if (is_hash(higher)) {
      if (higher.size == 0) return &lower;
      // The gem replaces the lower value at the first key, and then goes on with the others.
      return map_values(arena_, higher, [&, is_first = true](const Node& value) mutable {
        return std::exchange(is_first, false) ? &value : merge_with_itself(value);
      });
    }
    if (!knockout_) return &higher;
    if (!is_array(higher))
      return knockout_->has_target(higher) ? make_string(arena_, "", higher.origin) : &higher;
    if (strategy_.overwrite_arrays) return &higher;
    budget_.walk(higher);
    Items items = copy_items(higher);
    std::erase_if(items, [&](const Node* item) { return knockout_->marks(*item); });
    return list_like(arena_, higher, items);
  }

  /// The gem copies a list only where its own key is missing; deeper in a copy it is the same object.
  const Node* after_gaps(const Turn& turn, Turns parent, std::size_t end) {
    const Node* value = turn.value;
    for (std::size_t step = turn.step + 1; step < end; ++step) {
      const bool is_copied = is_array(*value) && std::ranges::binary_search(parent, step, {}, &Turn::step);
      const Node* next = is_copied ? merge_list_with_itself(*value, true) : merge_with_itself(*value);
      // Only knockouts can leave work for the next gap.
      if (next == value || !knockout_) return next;
      value = next;
    }
    return value;
  }

  const Node* merge_with_itself(const Node& value) {
    if (is_array(value)) return merge_list_with_itself(value, false);
    budget_.work(1, value.origin);
    if (!is_hash(value)) return overwrite(value, value);
    return map_values(arena_, value, [&](const Node& child) { return merge_with_itself(child); });
  }

  const Node* merge_list_with_itself(const Node& list, bool is_copied) {
    if (strategy_.overwrite_arrays) return &list;
    Items items = copy_items(list);
    if (knockout_ && !is_copied) knockout_->apply_in_place(items);
    Items added = items;
    if (knockout_ && is_copied) knockout_->apply(added, items);
    if (merges_by_index(added)) {
      budget_.work(list.size, list.origin);
      for (std::size_t i = 0; i < items.size(); ++i) added[i] = merge_with_itself(*added[i]);
      return finish_list(list, added);
    }
    budget_.walk(list);
    if (added.size() != items.size()) items.insert(items.end(), added.begin(), added.end());
    remove_repeats(items);
    return finish_list(list, items);
  }

  const Node* finish_list(const Node& model, Items& items) {
    if (strategy_.sort_merged_arrays) sort_items(items);
    return list_like(arena_, model, items);
  }

  Arena& arena_;
  Budget& budget_;
  const Strategy& strategy_;
  const std::optional<Knockout>& knockout_;
};

}  // namespace

const Node* deep_merge(Arena& arena, Budget& budget, const Strategy& strategy,
                       std::span<const Node* const> values) {
  DeepMerge merger(arena, budget, strategy);
  if (strategy.reversed) {
    std::vector<Arrival> arrivals;
    for (const Node* value : values) arrivals.push_back({value, arrivals.empty(), false});
    return merger.fold_reversed(arrivals);
  }
  std::vector<Turn> turns;
  for (const Node* value : values) {
    if (turns.empty() || !is_nil(*value)) turns.push_back({value, turns.size()});
  }
  return merger.fold(turns, {}, turns.size());
}

}  // namespace lamina::hiera
