#include "merge/matching.hpp"

#include <algorithm>
#include <array>
#include <optional>

#include "read/equality.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"
#include "value/hash.hpp"

namespace lamina {
namespace {

constexpr std::size_t fewest_buckets = 64;
constexpr std::size_t longest_short_list = 64;
/// For one list and one operand. Only patterns whose every value is common come near it.
constexpr std::size_t most_matching_work = 10'000'000;

constexpr std::size_t most_sketched_leaves = 8;

/// A leaf's place in a value, hashed with its text and with its value. A leaf is what holds nothing else.
using LeafHashes = std::array<std::uint64_t, 2>;

bool has_spellings(const Node& node) { return node.is_scalar() && node.kind != Kind::string; }

std::uint64_t hash_of_empty(Kind kind, std::uint64_t place) {
  return mixed_hash(~place, kind == Kind::list ? 1 : 0);
}

template <typename Visit>
void for_each_leaf(const Node& node, std::uint64_t place, const Visit& visit) {
  if (node.is_collection() && node.size > 0) {
    for (std::size_t at = 0; at < node.size; ++at)
      for_each_leaf(*node.child(at), mixed_hash(place, node.is_list() ? at : node.entries()[at].key->hash),
                    visit);
    return;
  }
  const std::hash<std::string_view> hash;
  const std::uint64_t by_text =
      node.is_collection() ? hash_of_empty(node.kind, place) : mixed_hash(place, hash(node.text()));
  visit(LeafHashes{by_text, has_spellings(node) ? mixed_hash(place + 1, hash(value_key(node))) : by_text});
}

std::uint64_t sketch_of(const LeafHashes& leaf) {
  return std::uint64_t{1} << (leaf[0] >> 58U) | std::uint64_t{1} << (leaf[1] >> 58U);
}

bool fits(const Node& pattern, const Node& value, bool needs_all_keys, std::size_t& comparisons) {
  ++comparisons;
  if (pattern.is_scalar() && value.is_scalar()) {
    return pattern.text() == value.text() ||
           (has_spellings(pattern) && has_spellings(value) && value_key(pattern) == value_key(value));
  }
  if (pattern.kind != value.kind) return false;
  if (pattern.is_list()) {
    return std::equal(
        pattern.items().begin(), pattern.items().end(), value.items().begin(), value.items().end(),
        [&](const Node* left, const Node* right) { return fits(*left, *right, true, comparisons); });
  }
  if (!pattern.is_mapping()) return pattern.text() == value.text();
  if (needs_all_keys && pattern.size != value.size) return false;
  return std::all_of(pattern.entries().begin(), pattern.entries().end(), [&](const Entry& entry) {
    const Node* other = value.find(*entry.key);
    return other != nullptr && fits(*entry.value, *other, true, comparisons);
  });
}

}  // namespace

void ItemIndex::update(std::span<const Node* const> items) {
  items_ = items;
  if (buckets_.empty()) buckets_.resize(fewest_buckets);
  std::sort(unfiled_.begin(), unfiled_.end());
  unfiled_.erase(std::unique(unfiled_.begin(), unfiled_.end()), unfiled_.end());
  for (const std::int32_t item : unfiled_) file(item + prepended_);
  unfiled_.clear();
  for (; filed_ < items.size(); ++filed_) file(filed_);
}

void ItemIndex::note_prepended(std::size_t count) {
  for (std::size_t added = 0; added < count; ++added) unfiled_.push_back(-++prepended_);
  filed_ += count;
}

void ItemIndex::note_changed(std::size_t position) {
  if (position < filed_) unfiled_.push_back(static_cast<std::int32_t>(position) - prepended_);
}

void ItemIndex::reset(std::string_view field) {
  field_ = field;
  filed_ = 0;
  prepended_ = 0;
  unfiled_.clear();
  links_.clear();
  buckets_.clear();
}

// Sealed, so that a later change makes another node.
const Node* ItemIndex::subject_at(std::size_t position) const {
  const Node* item = items_[position];
  return seal(item == nullptr || field_.empty() ? item : item->find(field_));
}

void ItemIndex::file(std::size_t position) {
  const Node* subject = subject_at(position);
  if (subject == nullptr) return;
  hashes_.clear();
  std::uint64_t sketch = 0;
  for_each_leaf(*subject, 0, [&](const LeafHashes& leaf) {
    hashes_.push_back(leaf[0]);
    if (leaf[1] != leaf[0]) hashes_.push_back(leaf[1]);
    sketch |= sketch_of(leaf);
    ++work_;
  });
  // `!omit {}` matches every mapping.
  if (field_.empty() && subject->is_mapping() && subject->size > 0)
    hashes_.push_back(hash_of_empty(Kind::mapping, 0));
  for (const std::uint64_t hash : hashes_)
    add({hash, sketch, subject, static_cast<std::int32_t>(position) - prepended_});
}

void ItemIndex::add(Link link) {
  if (links_.size() == buckets_.size()) {
    buckets_.assign(4 * buckets_.size(), {});
    std::vector<Link> filed = std::exchange(links_, {});
    links_.reserve(buckets_.size());
    for (const Link& earlier : filed) add(earlier);
  }
  Bucket& chain = bucket(link.hash);
  link.next = std::exchange(chain.first, static_cast<std::uint32_t>(links_.size()));
  ++chain.size;
  links_.push_back(link);
}

std::span<const std::size_t> ItemIndex::find(const Node& pattern, std::size_t most) {
  LeafHashes rarest{};
  std::size_t fewest = SIZE_MAX;
  wanted_.clear();
  for_each_leaf(pattern, 0, [&](const LeafHashes& leaf) {
    if (pattern.values > 1 && wanted_.size() < most_sketched_leaves) wanted_.push_back(sketch_of(leaf));
    const std::size_t candidates = std::size_t{bucket(leaf[0]).size} + bucket(leaf[1]).size;
    if (candidates < fewest) rarest = leaf;
    fewest = std::min(fewest, candidates);
    ++work_;
  });
  if (work_ > most_matching_work) {
    fail(format("matching this list's items takes more than the limit of {} million comparisons",
                most_matching_work / 1'000'000),
         {pattern.origin}, "give each item a value that few others have, such as a name");
  }
  found_.clear();
  search(rarest[0], pattern, most);
  if (rarest[1] != rarest[0]) search(rarest[1], pattern, most);
  std::sort(found_.begin(), found_.end());
  found_.erase(std::unique(found_.begin(), found_.end()), found_.end());
  return found_;
}

void ItemIndex::search(std::uint64_t hash, const Node& pattern, std::size_t most) {
  Bucket& chain = bucket(hash);
  for (std::uint32_t* at = &chain.first; *at != none && found_.size() < most; ++work_) {
    Link& link = links_[*at];
    const std::size_t position = link.item + prepended_;
    if (link.hash == hash && items_[position] != link.subject && subject_at(position) != link.subject) {
      *at = link.next;
      --chain.size;
      continue;
    }
    at = &link.next;
    const auto is_absent = [&](std::uint64_t leaf) { return (link.sketch & leaf) == 0; };
    if (link.hash != hash || std::any_of(wanted_.begin(), wanted_.end(), is_absent)) continue;
    std::size_t comparisons = 0;
    if (fits(pattern, *link.subject, !field_.empty(), comparisons)) {
      found_.push_back(position);
    } else {
      work_ += comparisons - 1;
    }
  }
}

ItemIndex& ItemIndexes::of(Draft& list, std::string_view field) {
  const bool is_short = list.items().size() <= longest_short_list;
  if (is_short) for_short_list_.reset(field);
  ItemIndex& index = is_short ? for_short_list_ : kept_[list.node()].try_emplace(field, field).first->second;
  index.update(list.items());
  return index;
}

void ItemIndexes::note_prepended(const Draft& list, std::size_t count) {
  const auto indexes = kept_.find(list.node());
  if (indexes == kept_.end()) return;
  for (auto& [field, index] : indexes->second) index.note_prepended(count);
}

void ItemIndexes::note_changed(const Draft& list, std::size_t position) {
  const auto indexes = kept_.find(list.node());
  if (indexes == kept_.end()) return;
  for (auto& [field, index] : indexes->second) index.note_changed(position);
}

}  // namespace lamina
