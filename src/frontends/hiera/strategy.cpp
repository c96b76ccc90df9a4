#include "frontends/hiera/strategy.hpp"

#include <algorithm>
#include <array>

#include "frontends/hiera/deep_merge.hpp"
#include "frontends/hiera/rebuild.hpp"
#include "read/scalar.hpp"
#include "value/format.hpp"
#include "value/suggest.hpp"

namespace lamina::hiera {
namespace {

using Method = Strategy::Method;

Method read_method(const Node& name) {
  constexpr std::array<std::string_view, 4> names = {"first", "unique", "hash", "deep"};
  const std::string_view text = is_string(name) ? name.text() : describe(name);
  if (text == "default") return Method::first;
  if (text == "unconstrained_deep" || text == "reverse_deep") return Method::deep;
  const auto* found = std::ranges::find(names, text);
  if (found != names.end()) return static_cast<Method>(found - names.begin());
  const std::string near = did_you_mean(text, names);
  fail(format("unknown merge strategy `{}`", text), {name.origin},
       near.empty() ? "the strategies are first, unique, hash and deep" : near);
}

void read_option(Strategy& strategy, const Entry& option, std::string_view name,
                 const Environment& environment) {
  constexpr std::array<std::string_view, 4> known = {"knockout_prefix", "merge_hash_arrays",
                                                     "sort_merged_arrays", "merge_debug"};
  const std::string_view key = option.key->text();
  const Node& value = *option.value;
  if (strategy.method != Method::deep) {
    fail(format("the `{}` strategy takes no option `{}`", name, key), {option.key->origin},
         "only `deep` has options");
  }
  if (std::ranges::find(known, key) == known.end() && (name == "deep" || key != "overwrite_arrays")) {
    fail(format("unknown merge option `{}`", key), {option.key->origin}, did_you_mean(key, known));
  }
  if (value.is_null()) return;
  const bool is_prefix = key == "knockout_prefix";
  if (value.kind != (is_prefix ? Kind::string : Kind::boolean)) {
    fail(format("`{}` must be {}, not {}", key, is_prefix ? "a string" : "true or false", describe(value)),
         {value.origin});
  }
  if (is_prefix)
    strategy.knockout.emplace(value, environment.pattern(format("^{}", value.text()), value.origin));
  if (key == "merge_hash_arrays") strategy.merge_hash_arrays = is_true(value);
  if (key == "sort_merged_arrays") strategy.sort_merged_arrays = is_true(value);
  if (key == "overwrite_arrays") strategy.overwrite_arrays = is_true(value);
}

/// The merges that look only at the top of a value, and take only some types.
class ShallowMerge {
 public:
  ShallowMerge(Arena& arena, const Strategy& strategy, std::string_view key)
      : arena_(arena), strategy_(strategy), key_(key) {}

  const Node* hash(std::span<const Node* const> values) {
    for (const Node* value : values) {
      if (!is_hash(*value)) refuse(*value, "mappings");
      check_data(*value);
    }
    Draft result(arena_, Kind::mapping, values.front()->origin, values.back()->size);
    for (auto value = values.rbegin(); value != values.rend(); ++value) {
      for (const Entry& entry : (*value)->entries()) store(result, entry);
    }
    return result.seal();
  }

  const Node* unique(std::span<const Node* const> values) {
    Items items;
    for (std::size_t i = 0; i < values.size(); ++i) {
      // The first is wrapped in a list before its type is checked.
      if (i > 0 && (is_hash(*values[i]) || is_nil(*values[i]))) refuse(*values[i], "lists and scalars");
      if (values.size() > 1) check_data(*values[i]);
      flatten(*values[i], items);
    }
    if (values.size() > 1) remove_repeats(items);
    return list_like(arena_, *values.front(), items);
  }

 private:
  static void flatten(const Node& value, Items& items) {
    if (!is_array(value)) return items.push_back(&value);
    for (const Node* item : value.items()) flatten(*item, items);
  }

  void check_data(const Node& value) const {
    const Node* found = find_non_data(value);
    if (found == nullptr) return;
    refuse(*found, found->has(Flag::sensitive) ? "plain data" : "keys that are strings");
  }

  [[noreturn]] void refuse(const Node& value, std::string_view expected) const {
    std::vector<Place> places{value.origin};
    if (strategy_.origin.source != nullptr) places.emplace_back(strategy_.origin, "the merge is chosen here");
    fail(format("the `{}` merge of `{}` takes {}, not {}",
                strategy_.method == Method::hash ? "hash" : "unique", key_, expected, describe_type(value)),
         std::move(places));
  }

  Arena& arena_;
  const Strategy& strategy_;
  std::string_view key_;
};

}  // namespace

Strategy read_strategy(const Node* merge, const Environment& environment) {
  if (merge == nullptr || is_falsy(*merge)) return {};
  const Node* name = is_hash(*merge) ? merge->find("strategy") : merge;
  if (name == nullptr || name->is_null()) fail("this `merge` has no `strategy`", {merge->origin});
  Strategy strategy{
      .method = read_method(*name), .origin = merge->origin, .reversed = name->text() == "reverse_deep"};
  if (!is_hash(*merge)) return strategy;
  for (const Entry& option : merge->entries()) {
    if (option.key->text() != "strategy") read_option(strategy, option, name->text(), environment);
  }
  return strategy;
}

const Node* merge_found(Arena& arena, Budget& budget, const Strategy& strategy, std::string_view key,
                        std::span<const Node* const> values, std::size_t candidates) {
  if (values.empty()) return nullptr;
  const Node* result = values.front();
  if (strategy.method != Method::unique && (values.size() == 1 || strategy.method == Method::first))
    return result;
  if (strategy.method == Method::deep) {
    if (strategy.knockout && strategy.knockout->prefix().size == 0)
      fail("`knockout_prefix` must not be empty", {strategy.knockout->prefix().origin});
    return deep_merge(arena, budget, strategy, values);
  }
  for (const Node* value : values) budget.walk(*value);
  if (strategy.method == Method::hash) return ShallowMerge(arena, strategy, key).hash(values);
  if (candidates > 1) return ShallowMerge(arena, strategy, key).unique(values);
  if (!is_array(*result)) return result;
  Items items(result->items().begin(), result->items().end());
  remove_repeats(items);
  return list_like(arena, *result, items);
}

}  // namespace lamina::hiera
