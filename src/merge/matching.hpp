#pragma once

#include <map>
#include <span>
#include <vector>

#include "value/build.hpp"

namespace lamina {

/// Finds the items of a draft list that match a pattern, without trying each one: an item is filed under each
/// of its scalars, and a pattern looks under its rarest. Scalars match by text or by value.
class ItemIndex {
 public:
  /// With a field, as for `!merge:FIELD`, that value of an item must equal the pattern. With none, as for
  /// `!omit`, the item must, though a mapping may have more keys than the pattern.
  explicit ItemIndex(std::string_view field = {}) : field_(field) {}

  /// Files the items that have been added or changed since the last call.
  void update(std::span<const Node* const> items);
  void note_prepended(std::size_t count);
  void note_changed(std::size_t position);
  /// Starts again, for another list, in the same memory.
  void reset(std::string_view field);

  /// The positions of up to `most` matching items, rising. Valid until the next call. The pattern must be
  /// sealed, and since `update` items may only have been erased.
  std::span<const std::size_t> find(const Node& pattern, std::size_t most);

  /// How many scalars have been filed and candidates tried since the last call.
  std::size_t take_work() { return std::exchange(work_, 0); }

 private:
  static constexpr std::uint32_t none = UINT32_MAX;

  /// It is dead once its item has gone, or has another subject.
  struct Link {
    std::uint64_t hash;
    std::uint64_t sketch;  ///< a bit for each of the subject's scalars, which rules most near matches out
    const Node* subject;
    std::int32_t item;  ///< its position, less all that was ever prepended
    std::uint32_t next;
  };
  struct Bucket {
    std::uint32_t first = none;
    std::uint32_t size = 0;
  };

  [[nodiscard]] const Node* subject_at(std::size_t position) const;
  void file(std::size_t position);
  void add(Link link);
  Bucket& bucket(std::uint64_t hash) { return buckets_[(hash >> 32U) & (buckets_.size() - 1)]; }
  void search(std::uint64_t hash, const Node& pattern, std::size_t most);

  std::string_view field_;
  std::span<const Node* const> items_;
  std::size_t filed_ = 0;  ///< the items after this many are new
  std::int32_t prepended_ = 0;
  std::vector<std::int32_t> unfiled_;
  std::vector<Link> links_;
  std::vector<Bucket> buckets_;
  std::vector<std::uint64_t> hashes_;  ///< of the subject that is being filed
  std::vector<std::uint64_t> wanted_;  ///< for some of the pattern's scalars, bits of which a match has one
  std::vector<std::size_t> found_;
  std::size_t work_ = 0;
};

/// The indexes of one fold's lists. A long list keeps its index from one operand to the next, or a thousand
/// layers that each change one item would each cost the whole list.
class ItemIndexes {
 public:
  /// Up to date, and valid until the next call.
  ItemIndex& of(Draft& list, std::string_view field);

  void note_prepended(const Draft& list, std::size_t count);
  void note_changed(const Draft& list, std::size_t position);

 private:
  std::map<const Node*, std::map<std::string_view, ItemIndex>> kept_;
  ItemIndex for_short_list_;
};

}  // namespace lamina
