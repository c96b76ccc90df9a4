#include "merge/fold.hpp"

#include <array>
#include <unordered_set>

#include "merge/conflicts.hpp"
#include "read/python.hpp"
#include "value/limits.hpp"

namespace lamina {

/// One operand meeting the result so far. Each function returns the new value, or null for none.
class Merge {
 public:
  Merge(Fold& fold, const Operand& operand)
      : fold_(fold), arena_(fold.arena_), observer_(fold.options_.observer), operand_(operand) {}

  const Node* run(const Node* lower) {
    const Node& higher = *operand_.value;
    if (operand_.rules == Rules::base) return replace(lower, higher, stripped(higher));
    if (operand_.rules == Rules::replacing && are_mappings(lower, higher))
      return mappings(*lower, higher, &Merge::whole);
    if (operand_.rules >= Rules::merging) return plain(lower, higher);
    const bool is_shallow = operand_.rules == Rules::anchor || operand_.rules == Rules::over_anchor;
    if (is_shallow && lower != nullptr) return mappings(*lower, higher, &Merge::shallow);
    return (this->*rules())(lower, higher);
  }

 private:
  using RuleSet = const Node* (Merge::*)(const Node*, const Node&);

  [[nodiscard]] bool is_patch() const {
    return operand_.rules >= Rules::patch && operand_.rules <= Rules::wary_patch;
  }
  [[nodiscard]] RuleSet rules() const { return is_patch() ? &Merge::patch : &Merge::include; }

  const Node* include(const Node* lower, const Node& higher) {
    const Steering& above = steering_of(higher);
    if (higher.kind == Kind::deletion) return remove(lower, higher, &higher);
    if (lower == nullptr || above.afresh) return replace(lower, higher, &higher);
    if (lower->kind == Kind::required && higher.is_blank()) return lower;

    const Below below(*lower);
    const Node* result = nullptr;
    const bool is_empty_section =
        lower->is_blank() && lower->dialect != Dialect::borgmatic && !higher.is_deferred();
    if (above.unspent.retain || below.kind == Kind::deletion || is_empty_section ||
        (lower->is_scalar() && higher.is_scalar())) {
      result = replace(lower, higher, &higher);
    } else if (lower->is_deferred() || higher.is_deferred()) {
      reject_merge_with_ref(*lower, higher, true);
      result = replace(lower, higher, &higher);
    } else if (below.kind != higher.kind) {
      reject_different_kinds(path(), *lower, higher);
    } else {
      result =
          higher.is_list() ? lists(*lower, higher, above.unspent) : mappings(*lower, higher, &Merge::include);
    }
    return pass_on_steering(arena_, *result, below, above);
  }

  const Node* shallow(const Node* lower, const Node& higher) {
    const bool is_tagged = operand_.rules == Rules::over_anchor && !steering_of(higher).unspent.empty();
    const bool is_deletion =
        higher.kind == Kind::deletion || (lower != nullptr && lower->kind == Kind::deletion);
    return is_tagged || is_deletion ? include(lower, higher) : replace(lower, higher, &higher);
  }

  static bool are_mappings(const Node* lower, const Node& higher) {
    return lower != nullptr && lower->is_mapping() && higher.is_mapping();
  }

  const Node* whole(const Node* lower, const Node& higher) { return replace(lower, higher, &higher); }

  const Node* plain(const Node* lower, const Node& higher) {
    if (are_mappings(lower, higher)) return mappings(*lower, higher, &Merge::plain);
    const bool unites = operand_.rules == Rules::merging_union && lower != nullptr;
    return unites && lower->is_list() && higher.is_list() ? unite(*lower, higher) : whole(lower, higher);
  }

  const Node* unite(const Node& lower, const Node& higher) {
    Draft result = start_merging(lower, higher, Action::append);
    std::unordered_set<std::string> present;
    for (const Node* item : result.items()) present.insert(python_key(*item));
    for (const Node* item : higher.items()) {
      if (!present.contains(python_key(*item))) result.push_back(item);
    }
    return result.node();
  }

  const Node* patch(const Node* lower, const Node& higher) {
    if (!higher.has(holds_steering | holds_null) && higher.is_scalar())
      return replace(lower, higher, &higher);
    if (higher.kind == Kind::deletion) return remove(lower, higher, nullptr);
    const Steering& steering = steering_of(higher);
    const Node* below = steering.all.retain || steering.afresh ? nullptr : lower;
    if (higher.is_null() && higher.has(holds_null)) {
      if (higher.is_blank() && below != nullptr && below->kind == Kind::required) return lower;
      if (!higher.is_blank() || operand_.blank_deletes) return remove(lower, higher, nullptr);
      if (below != nullptr && !below->is_null()) reject_blank(path(), *below, higher);
    } else if (below != nullptr) {
      const bool adds = steering.all.adds() || operand_.rules == Rules::appending_patch;
      if (higher.is_mapping() && below->is_mapping()) return mappings(*below, higher, &Merge::patch);
      if (higher.is_list() && below->is_list() && adds) return lists(*below, higher, steering.all);
      if (higher.is_list() && below->is_list() && below->size > 0 && operand_.rules == Rules::wary_patch)
        reject_untagged_list(path(), *below, higher);
      if (higher.is_mapping() && below->is_list()) check_for_dotted_index(path(), *below, higher);
      reject_merge_with_ref(*below, higher, adds || operand_.rules == Rules::wary_patch);
      if (higher.kind == Kind::ref) return replace(lower, higher, ref_over(*below, higher));
      if (steering.all.list_tag == ListTag::item && !below->is_null() && below->kind != Kind::required)
        reject_missing_item(path(), below, higher);
    }
    return replace(lower, higher, patch_over_nothing(higher));
  }

  /// borgmatic's users expect a list to be added to the one below. Whether a `!ref` is a list shows only when
  /// it is resolved, so until then it remembers, in `made_from`, the list or `!ref` that it replaced.
  const Node* ref_over(const Node& lower, const Node& ref) {
    const Node* value = patch_over_nothing(ref);
    if (operand_.rules == Rules::patch || ref.dialect != Dialect::borgmatic) return value;
    const Node* hidden = seal(&lower);
    if (lower.kind == Kind::ref && lower.extra != nullptr && !lower.extra->made_from.empty()) {
      hidden = lower.extra->made_from.front();
    } else if (lower.kind == Kind::ref ? lower.text() == ref.text() : !lower.is_list()) {
      return value;
    }
    Node* copy = shallow_copy(arena_, *value);
    edit_extra(arena_, *copy).made_from = {arena_.make(hidden), 1};
    return copy;
  }

  const Node* patch_over_nothing(const Node& higher) {
    const ListTag list_tag = steering_of(higher).all.list_tag;
    const bool has_patches = higher.is_mapping() ? higher.has(holds_steering | holds_null)
                                                 : higher.is_list() && list_tag >= ListTag::merge;
    if (!has_patches) return stripped(higher);
    return patched_.once(arena_, higher, [&] {
      MergeObserver* const observer = std::exchange(observer_, nullptr);
      Draft result(arena_, higher);
      if (list_tag == ListTag::item) {
        if (steering_of(higher).all.index > 0) reject_missing_item(path(), nullptr, higher);
        result.items().front() = patched_item(nullptr, *higher.child(0));
      } else if (higher.is_list()) {
        for (const Node*& item : result.items()) item = new_item(*item, ListTag::merge);
      } else {
        for (Entry& entry : result.entries()) {
          fold_.path_.push_back(entry.key);
          entry.value = patch(nullptr, *entry.value);
          fold_.path_.pop_back();
        }
      }
      observer_ = observer;
      return result.seal();
    });
  }

  const Node* stripped(const Node& value) { return strip_steering(arena_, value, stripped_); }

  const Node* mappings(const Node& lower, const Node& higher, RuleSet meet) {
    Draft result = start_merging(lower, higher, Action::merge);
    if (fold_.options_.record_sources && !fold_.path_.empty()) record_source(*result.node(), lower, higher);
    for (const auto& [key, value] : higher.entries()) {
      Entry* entry = result.find(*key);
      const Node* below = entry != nullptr ? entry->value : nullptr;
      const bool goes_last = below == nullptr || below->kind == Kind::deletion || steering_of(*value).afresh;
      fold_.path_.push_back(key);
      const Node* merged = (this->*meet)(below, *value);
      fold_.path_.pop_back();
      if (entry != nullptr) entry->value = goes_last ? nullptr : merged;
      if (goes_last && merged != nullptr) result.add(key, merged);
    }
    return result.node();
  }

  const Node* lists(const Node& lower, const Node& higher, const Directive& directive) {
    if (directive.list_tag == ListTag::item) return patch_item(lower, higher, directive.index);
    constexpr std::array actions{Action::append, Action::append, Action::prepend, Action::merge};
    const bool only_omits = higher.size == 0 && !directive.omits.empty();
    Draft result = start_merging(
        lower, higher, only_omits ? Action::omit : actions.at(static_cast<std::size_t>(directive.list_tag)));
    if (!directive.omits.empty()) omit(result, directive.omits);
    if (directive.list_tag == ListTag::merge) {
      merge_by_field(result, higher, directive.field);
    } else if (directive.list_tag == ListTag::prepend) {
      result.push_front((is_patch() ? *stripped(higher) : higher).items());
      fold_.indexes_.note_prepended(result, higher.size);
    } else {
      for (const Node* item : higher.items()) result.push_back(new_item(*item, ListTag::append));
    }
    return result.node();
  }

  /// The index just past the last item adds one.
  const Node* patch_item(const Node& unsealed, const Node& higher, std::size_t index) {
    const Node& lower = *seal(&unsealed);
    if (index > lower.size) reject_missing_item(path(), &lower, higher);
    Draft result = start_merging(lower, higher, Action::merge);
    const Node* item = patched_item(index < lower.size ? lower.child(index) : nullptr, *higher.child(0));
    if (index < lower.size) {
      result.items()[index] = item;
    } else {
      result.push_back(item);
    }
    return result.seal();
  }

  const Node* patched_item(const Node* lower, const Node& higher) {
    fold_.path_.push_back(nullptr);
    const Node* item = higher.is_null() ? whole(lower, higher) : patch(lower, higher);
    fold_.path_.pop_back();
    return item;
  }

  void omit(Draft& list, std::span<const Node* const> omits) {
    ItemIndex& index = fold_.indexes_.of(list, {});
    for (const Node* omit : omits) {
      if (observer_ != nullptr && !index.find(*omit, 1).empty()) observer_->omitted(fold_.path_, *omit);
    }
    for (const Node* omit : omits) {
      for (const std::size_t match : index.find(*omit, SIZE_MAX)) list.items()[match] = nullptr;
    }
    fold_.work_ += lookup_work * index.take_work();
  }

  void merge_by_field(Draft& list, const Node& higher, std::string_view field) {
    constexpr std::size_t no_match = SIZE_MAX;
    // All are matched first, since an item meets only those that were below its list.
    std::vector<std::pair<const Node*, std::size_t>> meetings;
    ItemIndex& index = fold_.indexes_.of(list, field);
    std::size_t copied_values = 0;
    for (const Node* item : higher.items()) {
      const Node* name = item->find(field);
      const auto matches = name != nullptr ? index.find(*name, SIZE_MAX) : std::span<const std::size_t>{};
      check_limits(copied_values += matches.size() * item->values, 0, 0, item->origin);
      if (matches.empty()) meetings.emplace_back(item, no_match);
      for (const std::size_t match : matches) meetings.emplace_back(item, match);
    }
    fold_.work_ += lookup_work * index.take_work();
    fold_.most_values_ += copied_values;

    fold_.path_.push_back(nullptr);
    for (const auto& [item, match] : meetings) {
      if (match == no_match) {
        list.push_back(new_item(*item, ListTag::merge));
      } else {
        list.items()[match] = (this->*rules())(list.items()[match], *item);
        fold_.indexes_.note_changed(list, match);
      }
    }
    fold_.path_.pop_back();
  }

  const Node* new_item(const Node& item, ListTag tag) {
    if (!is_patch()) return &item;
    return tag == ListTag::merge && item.is_mapping() ? patch_over_nothing(item) : stripped(item);
  }

  Draft start_merging(const Node& lower, const Node& higher, Action action) {
    if (observer_ != nullptr) observer_->met(fold_.path_, &lower, higher, action);
    fold_.work_ += higher.size + (lower.has(draft) ? 0 : lower.size);
    Draft result(arena_, lower);
    result.node()->origin = higher.origin;
    result.node()->flags |= higher.flags & (secret | holds_marks);
    return result;
  }

  void record_source(Node& result, const Node& lower, const Node& higher) {
    const Rules rules = operand_.rules >= Rules::merging ? operand_.rules : Rules::include;
    if (&result != &lower) edit_extra(arena_, result).sources = arena_.make(Sources{{{&lower, rules, {}}}});

    // The draft is this fold's own, and so are its sources.
    const_cast<Sources*>(result.sources())->operands.push_back({&higher, rules, operand_.via});
  }

  const Node* replace(const Node* lower, const Node& higher, const Node* result) {
    return report(lower, higher, Action::set, result);
  }

  const Node* remove(const Node* lower, const Node& higher, const Node* result) {
    return report(lower, higher, Action::remove, result);
  }

  const Node* report(const Node* lower, const Node& higher, Action action, const Node* result) {
    if (observer_ == nullptr) return result;
    const bool is_gone = lower != nullptr && lower->kind == Kind::deletion;
    observer_->met(fold_.path_, is_gone ? nullptr : seal(lower), higher, action);
    return result;
  }

  [[nodiscard]] MergeObserver::Path path() const { return fold_.path_; }

  void reject_merge_with_ref(const Node& lower, const Node& higher, bool lists_add) const {
    if (lower.kind == Kind::ref && (higher.is_mapping() || (higher.is_list() && lists_add)))
      reject_over_ref(path(), lower, higher);
  }

  static constexpr std::size_t lookup_work = 4;  ///< matching an item, in units of copying one

  Fold& fold_;
  Arena& arena_;
  MergeObserver* observer_;
  const Operand& operand_;
  Rewrites stripped_;
  Rewrites patched_;
};

Fold::Fold(Arena& arena, const Node* start, Options options)
    : arena_(arena),
      options_(options),
      value_(start),
      arena_bytes_at_start_(arena.bytes()),
      most_values_(start != nullptr ? start->values : 0),
      most_bytes_(start != nullptr ? start->bytes : 0) {}

void Fold::add(const Operand& operand) {
  path_.clear();
  value_ = Merge(*this, operand).run(value_);
  most_values_ += operand.value->values;
  most_bytes_ += operand.value->bytes;
  if (value_ != nullptr && (most_values_ > limits::values || most_bytes_ > limits::result_bytes)) {
    // Sealing would count too, but the next operand would then copy all that it changes.
    const Extent extent = measure(*value_);
    check_limits(most_values_ = extent.values, most_bytes_ = extent.bytes, 0, value_->origin);
  }
  check_working_bytes(arena_.bytes() - arena_bytes_at_start_, operand.value->origin);
}

const Node* Fold::result() {
  if (seal(value_) == nullptr) return nullptr;
  check_limits(*value_);
  most_values_ = value_->values;
  most_bytes_ = value_->bytes;
  return value_;
}

std::string_view to_string(Action action) {
  constexpr auto names =
      std::to_array<std::string_view>({"set", "merge", "append", "prepend", "omit", "delete"});
  return names.at(static_cast<std::size_t>(action));
}

}  // namespace lamina
