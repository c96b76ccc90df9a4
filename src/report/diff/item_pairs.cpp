#include "report/diff/item_pairs.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "read/equality.hpp"
#include "value/format.hpp"
#include "value/hash.hpp"
#include "value/text.hpp"

namespace lamina {
namespace {

constexpr std::size_t longest_label = 80;
constexpr std::size_t most_traits_compared = 20'000'000;
constexpr std::size_t most_likeness_trials = 250'000;
constexpr std::size_t fewest_neighbours = 4;

constexpr auto naming_fields = std::to_array<std::string_view>({"name", "id", "key"});
constexpr auto naming_endings = std::to_array<std::string_view>({"name", "Name", "_id"});
constexpr std::size_t rank_of_other_fields = naming_fields.size() + 1;

/// Lower is likelier to name an item.
std::size_t rank_of_field(std::string_view key) {
  const auto rank = static_cast<std::size_t>(std::ranges::find(naming_fields, key) - naming_fields.begin());
  const auto ends_key = [&](std::string_view ending) { return key.ends_with(ending); };
  return rank < naming_fields.size() || std::ranges::any_of(naming_endings, ends_key) ? rank
                                                                                      : rank_of_other_fields;
}

/// A hash for each scalar, or each line of one, with the keys that lead to it.
void add_traits(const Node& node, std::uint64_t way, Symbols& traits) {
  if (node.is_collection() && node.size > 0) {
    for (std::size_t at = 0; at < node.size; ++at)
      add_traits(*node.child(at),
                 mixed_hash(way, node.is_list() ? 0 : hash_key(node.entries()[at].key->text())), traits);
  } else if (way == 0) {
    for (const std::string_view line : lines_of(node.text())) traits.push_back(hash_key(line));
  } else {
    traits.push_back(mixed_hash(way, fingerprint(node)));
  }
}

std::vector<Symbols> traits_of_items(const Node& list, const std::vector<std::size_t>& indexes) {
  std::vector<Symbols> all;
  for (const std::size_t index : indexes) {
    add_traits(*list.child(index), 0, all.emplace_back());
    std::ranges::sort(all.back());
  }
  return all;
}

/// From 0 to 1: the share of their traits that both have.
double likeness(const Symbols& left, const Symbols& right) {
  std::size_t shared = 0;
  for (auto one = left.begin(), other = right.begin(); one != left.end() && other != right.end();) {
    const std::uint64_t least = std::min(*one, *other);
    shared += *one == *other ? 2 : 0;
    if (*one == least) ++one;
    if (*other == least) ++other;
  }
  return shared == 0 ? 0 : static_cast<double>(shared) / static_cast<double>(left.size() + right.size());
}

bool has_parts(const Veiled& item) {
  return item.is_open(Kind::mapping) || item.is_open(Kind::list) || item.shows_lines();
}

}  // namespace

std::optional<ItemPairs::Name> ItemPairs::name_of_item(const Node& item) {
  if (!item.is_mapping() || item.size == 0) return std::nullopt;
  std::optional<std::size_t> best;
  const auto rank = [&](std::size_t at) { return rank_of_field(item.entries()[at].key->text()); };
  for (std::size_t at = 0; at < item.size; ++at) {
    const bool can_name = item.child(at)->kind == Kind::string || item.child(at)->is_number();
    if (can_name && (best ? rank(at) < rank(*best) : at == 0 || rank(at) < rank_of_other_fields)) best = at;
  }
  const bool is_sure = best && rank(*best) < rank_of_other_fields;
  if (!is_sure && item.size == 1) return Name{0, hash_key(item.entries()[0].key->text()), true};
  if (!best) return std::nullopt;
  const auto& [key, value] = item.entries()[*best];
  return Name{*best, mixed_hash(hash_key(key->text()), fingerprint(*value)), is_sure};
}

ItemPairs::Side::Side(const Veiled& items) : list(items) {
  for (const Node* item : list.value->items()) {
    if (const std::optional<Name>& name = names.emplace_back(name_of_item(*item))) ++bearers[name->hash];
  }
}

bool ItemPairs::Side::is_unique(const Name& name) const {
  const auto found = bearers.find(name.hash);
  return found != bearers.end() && found->second == 1;
}

std::string ItemPairs::Side::label(std::size_t index) const {
  const Veiled item = list.child(index);
  const std::optional<Name>& name = names[index];
  if (!name || !item.is_open(Kind::mapping) || item.value->size == 1) return {};
  const auto [value, shown] = item.child(name->position);
  const std::string_view text = shown->text();
  if (text != value->text() || text.size() > longest_label ||
      text.find_first_of("]\n") != std::string_view::npos)
    return {};
  return format("[{}={}]", item.shown->entries()[name->position].key->text(), text);
}

ItemPairs::ItemPairs(const Veiled& before, const Veiled& after) : before_(before), after_(after) {}

std::string ItemPairs::label(const Pair& pair) const {
  const std::optional<Name>& name = after_.names[pair.new_index];
  const std::string old_label = before_.label(pair.old_index);
  const std::string new_label = moved_label(pair.new_index);
  const bool is_renamed = name && name->is_sure && !old_label.empty();
  return is_renamed || new_label == old_label ? new_label : "";
}

std::string ItemPairs::moved_label(std::size_t new_index) const {
  const std::optional<Name>& name = after_.names[new_index];
  return name && after_.is_unique(*name) ? after_.label(new_index) : "";
}

/// Items of different names must be nearly equal, or one user would seem to turn into the next.
double ItemPairs::likeness_needed(const Pair& pair) const {
  const std::optional<Name>& old_name = before_.names[pair.old_index];
  const std::optional<Name>& new_name = after_.names[pair.new_index];
  if (!old_name || !new_name) return 0.5;
  if (old_name->hash == new_name->hash) return 0.25;
  return old_name->is_sure && new_name->is_sure ? 0.75 : 0.5;
}

void ItemPairs::pair_by_likeness(const std::vector<std::size_t>& removed,
                                 const std::vector<std::size_t>& added, std::vector<Pair>& pairs) const {
  if (removed.empty() || added.empty()) return;
  const std::vector<Symbols> old_traits = traits_of_items(*before_.list.value, removed);
  const std::vector<Symbols> new_traits = traits_of_items(*after_.list.value, added);
  const std::size_t values = std::size_t{before_.list.value->values} + after_.list.value->values;
  const std::size_t reach = std::max(
      fewest_neighbours, std::min(most_traits_compared / values, most_likeness_trials / added.size()));
  // The most alike first, then the nearest in rank.
  std::vector<std::tuple<double, std::size_t, std::size_t, std::size_t>> candidates;
  for (std::size_t y = 0; y < added.size(); ++y) {
    for (std::size_t x = y - std::min(y, reach); x < std::min(removed.size(), y + reach + 1); ++x) {
      if (before_.list.value->child(removed[x])->kind != after_.list.value->child(added[y])->kind) continue;
      const double share = likeness(old_traits[x], new_traits[y]);
      if (share >= likeness_needed({removed[x], added[y]}))
        candidates.emplace_back(-share, std::max(x, y) - std::min(x, y), x, y);
    }
  }
  std::ranges::sort(candidates);
  std::vector<bool> old_taken(removed.size());
  std::vector<bool> new_taken(added.size());
  for (const auto& [share, distance, x, y] : candidates) {
    if (old_taken[x] || new_taken[y]) continue;
    old_taken[x] = new_taken[y] = true;
    pairs.push_back({removed[x], added[y]});
  }
}

std::vector<ItemPairs::Pair> ItemPairs::pair_up(const std::vector<Alignment>& moves) const {
  std::vector<std::size_t> removed;
  std::vector<std::size_t> added;
  std::unordered_map<std::uint64_t, std::size_t> removed_by_name;
  for (const auto [form, index] : moves) {
    if (form != Edit::Form::removed || !has_parts(before_.list.child(index))) continue;
    const std::optional<Name>& name = before_.names[index];
    if (name && name->is_sure && before_.is_unique(*name) && after_.is_unique(*name)) {
      removed_by_name.emplace(name->hash, index);
    } else {
      removed.push_back(index);
    }
  }
  std::vector<Pair> pairs;
  for (const auto [form, index] : moves) {
    if (form != Edit::Form::added || !has_parts(after_.list.child(index))) continue;
    const std::optional<Name>& name = after_.names[index];
    if (const auto old = name ? removed_by_name.find(name->hash) : removed_by_name.end();
        old != removed_by_name.end()) {
      pairs.push_back({old->second, index});
    } else {
      added.push_back(index);
    }
  }
  pair_by_likeness(removed, added, pairs);
  std::ranges::sort(pairs, {}, &Pair::new_index);
  return pairs;
}

}  // namespace lamina
