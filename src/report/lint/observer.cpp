#include "report/lint/observer.hpp"

#include <algorithm>

#include "merge/directives.hpp"
#include "read/equality.hpp"
#include "report/lint/overrides.hpp"
#include "value/key_index.hpp"

namespace lamina::audit {
namespace {

/// A merged mapping keeps the lowest key and the highest value, so they are at one place only if there was
/// no merge.
bool was_not_merged(const Node& key, const Node& value) {
  return key.origin == value.origin && !steering_of(value).afresh;
}

bool steers_inside(const Node& node) {
  if (!node.has(holds_steering)) return false;
  for (std::size_t at = 0; node.is_collection() && at < node.size; ++at) {
    if (node.child(at)->has(holds_steering)) return true;
  }
  return false;
}

/// The list's one `!omit`, if nothing else asks for it to be added to the list below.
const Node* appending_omit(const Directive& directive) {
  if (directive.retain || directive.list_tag != ListTag::none || directive.omits.empty()) return nullptr;
  const Node* first = directive.omits.front();
  const auto is_same = [&](const Node* omit) { return place_of(omit->origin) == place_of(first->origin); };
  return std::all_of(directive.omits.begin(), directive.omits.end(), is_same) ? first : nullptr;
}

}  // namespace

FoldAudit::FoldAudit(Ledger& ledger, Arena& arena, std::uint64_t uses, const Node* start)
    : ledger_(ledger), arena_(arena), uses_(uses), fold_(arena, start, {.observer = this}) {}

void FoldAudit::add(const Operand& operand) {
  rules_ = operand.rules;
  frames_.clear();
  fold_.add(operand);
}

void FoldAudit::met(Path path, const Node* lower, const Node& higher, Action action) {
  const bool is_open = enter(path, higher);
  if (!path.empty() && action != Action::remove) {
    frames_.back().key = path.back();
    if (lower == nullptr) frames_[path.size() - 1].has_added_key = true;
  }
  frames_.back().lower = lower;
  // A mapping goes only along with its one entry.
  if (lower != nullptr && lower->size == 1 && lower->is_mapping() && holds_place(*lower))
    mark(*lower, gives_place);
  if (lower != nullptr && is_in_file()) {
    const Steering& steering = steering_of(higher);
    if (steering.all.retain && !steering.unspent.retain) ledger_.retain_would_reach = true;
  }
  if (action != Action::set && action != Action::remove) return merged(path, *lower, higher, is_open);
  if (lower != nullptr && action == Action::set) {
    replaced(*lower, higher, is_open);
  } else if (lower != nullptr && !frames_.back().is_in_list) {
    bury(*lower, nullptr, {higher, true, 0});
  }
  // Inside a file, a value that meets nothing has yet to meet the layers below.
  if (!is_in_file() && (lower == nullptr || higher.is_mapping())) {
    met_nothing(higher, higher.is_mapping() ? frames_.back().is_open : is_open, path.empty());
  }
}

void FoldAudit::omitted(Path /*path*/, const Node& omit) { mark(omit, hit); }

/// Whether `higher` is an entry's value, as it was written, that meets what is directly below it.
bool FoldAudit::enter(Path path, const Node& higher) {
  const std::size_t depth = path.size();
  if (depth == 0) {
    frames_.assign(1, {&higher, true});
    return false;
  }
  const bool is_item = path.back() == nullptr;
  // An item that matches two is used twice here, and counted once.
  if (is_item && frames_.size() > depth && frames_[depth].higher == &higher) need_all(higher);
  frames_.resize(depth + 1);
  const Frame& parent = frames_[depth - 1];
  bool is_reached = parent.is_open;
  if (!is_item && depth >= 2 && path[depth - 2] == nullptr) {
    const Steering& list = steering_of(*frames_[depth - 2].higher);
    is_reached = is_reached && path.back()->text() != (is_in_file() ? list.unspent : list.all).field;
  }
  const bool is_open = is_reached && !is_item && was_not_merged(*path.back(), higher);
  frames_[depth] = {&higher, higher.is_list() ? is_open : is_reached, parent.is_in_list || is_item};
  return is_open;
}

/// Whether `lower` is the current value's first entry, without which its key would come after all the others
/// so far.
bool FoldAudit::holds_place(const Node& lower) const {
  const Frame& frame = frames_.back();
  if (frame.key == nullptr || frame.lower != &lower || steering_of(*frame.higher).afresh) return false;
  if (frames_.size() <= 2 || !sees_key_order(frame.key->dialect)) return false;
  const Frame& parent = frames_[frames_.size() - 2];
  if (parent.lower == nullptr || !parent.lower->is_mapping()) return false;
  const Entry* entry = key_index::find(*parent.lower, frame.key->hash, frame.key->text());
  return entry != nullptr && entry->key->origin == lower.origin &&
         (parent.has_added_key || entry != &parent.lower->entries().back());
}

void FoldAudit::merged(Path path, const Node& lower, const Node& higher, bool is_open) {
  const Steering& steering = steering_of(higher);
  const Meeting meeting{path, lower, higher, rules_, uses_};
  if (higher.is_mapping()) remark_on_new_keys(meeting, ledger_);
  if (is_open && higher.is_mapping()) remark_on_empty_mapping(meeting, ledger_);
  if (is_open && higher.is_list()) remark_on_repeated_items(meeting, ledger_);
  if (higher.is_mapping()) {
    // Lookup tables apply in the order of their first appearance.
    const Node* parent = path.size() >= 2 ? path[path.size() - 2] : nullptr;
    if (is_in_file() && parent != nullptr && parent->text() == "lookup") mark(lower, needed);
  }
  const bool has_only_omits = is_open && higher.size == 0 && !steering.all.omits.empty();
  if (has_only_omits && !(is_in_file() && (steering.all.list_tag != ListTag::none || steering.all.retain))) {
    count_idle(higher, only_omits);
  } else if (is_open && higher.size == 0 && lower.size == 0 && !higher.has(holds_steering)) {
    ledger_.count_equal(higher, lower, uses_);
  }
  const bool replaces_if_untagged = rules_ == Rules::patch || rules_ == Rules::wary_patch ||
                                    (rules_ == Rules::over_anchor && path.size() == 1);
  if (replaces_if_untagged && !has_only_omits) {
    if (const Node* omit = appending_omit(is_in_file() ? steering.unspent : steering.all))
      mark(*omit, appends);
  }
}

void FoldAudit::replaced(const Node& lower, const Node& higher, bool is_open) {
  if (frames_.size() > 1) {
    unsigned marks = covers;
    if (is_in_file()) {
      const bool would_fit = lower.is_deferred()
                                 ? !higher.is_collection()
                                 : lower.is_scalar() && !lower.is_blank() && higher.is_scalar();
      if (!would_fit) marks |= shields;
    } else if (lower.kind == Kind::ref && higher.is_collection()) {
      marks |= shields;
    }
    mark(higher, marks);
  }
  if (is_open && leaves_as_is(lower, higher)) return ledger_.count_equal(higher, lower, uses_);
  if (frames_.back().is_in_list) return;
  if (is_blind_to_lower(higher)) {
    const bool spends = is_in_file() && steering_of(higher).unspent.retain;
    const bool deletes = is_in_file() && higher.is_null() && higher.has(holds_null);
    bury(lower, &higher, {higher, deletes, spends ? unsigned{spends_retain} : 0U});
  } else if (!is_in_file() && !(lower.is_mapping() && lower.size > 0)) {
    bury(lower, &higher, {higher, false, needs_bare});
  }
}

/// `successor` is what stands at the same key path afterwards, if anything does.
void FoldAudit::bury(const Node& lower, const Node* successor, const Replacement& by) {
  if (lower.is_mapping() && lower.size > 0) {
    for (const auto& [key, value] : lower.entries())
      bury(*value, successor != nullptr ? successor->find(*key) : nullptr, by);
    return;
  }
  // The tags of a value count toward lower layers even when the value is gone.
  if (lower.has(holds_steering) || lower.kind == Kind::required || loses_secret(lower, successor)) return;
  if (successor != nullptr && equivalent(lower, *successor)) return;
  Tally& tally = ledger_.tally(lower.origin);
  add_uses(by.removes ? tally.removed : tally.overridden, uses_);
  tally.above.join(ledger_.culprit(successor != nullptr ? successor->origin : by.higher.origin));
  tally.marks |= by.marks;
  if (!tally.has(gives_place) && holds_place(lower)) tally.marks |= gives_place;
}

/// The fold does not report what is inside a value that meets nothing.
void FoldAudit::met_nothing(const Node& higher, bool is_open, bool is_root) {
  if (!higher.has(holds_null | holds_steering)) return;
  if (!higher.is_mapping()) {
    if (is_open && removes(higher)) count_idle(higher, removal);
    return;
  }
  if (!is_root) mark(higher, creates);
  for (const auto& [key, value] : higher.entries()) {
    if (value->has(holds_null | holds_steering))
      met_nothing(*value, is_open && (value->is_mapping() || was_not_merged(*key, *value)), false);
  }
}

void FoldAudit::need_all(const Node& item) {
  mark(item, needed);
  for (std::size_t at = 0; item.is_collection() && at < item.size; ++at) need_all(*item.child(at));
}

bool FoldAudit::leaves_as_is(const Node& lower, const Node& higher) const {
  if (!equivalent(lower, higher)) return false;
  if (!is_in_file()) {
    const bool is_patch =
        higher.is_mapping() ? higher.has(holds_null) : steering_of(higher).all.list_tag == ListTag::merge;
    return !is_patch && !steers_inside(higher);
  }
  // Both have yet to be a patch, in which `null`, `!!null` and an empty `key:` all differ.
  if (lower.has(holds_steering) || higher.has(holds_steering)) return false;
  if (higher.is_null())
    return lower.has(holds_null) == higher.has(holds_null) && lower.is_blank() == higher.is_blank();
  return !lower.has(holds_null) && !higher.has(holds_null);
}

/// Whether a value that replaced one would replace any other too.
bool FoldAudit::is_blind_to_lower(const Node& higher) const {
  const Steering& steering = steering_of(higher);
  if (!higher.is_collection() || steering.afresh) return true;
  if (rules_ == Rules::replacing) return frames_.size() > 1;
  const bool replaces_lists = rules_ == Rules::patch || rules_ == Rules::merging;
  if (!is_in_file())
    return steering.all.retain || (higher.is_list() && replaces_lists && !steering.all.adds());
  const bool is_shallow = frames_.size() == 2 && (rules_ == Rules::anchor ||
                                                  (rules_ == Rules::over_anchor && steering.unspent.empty()));
  return is_shallow || steering.unspent.retain;
}

bool FoldAudit::removes(const Node& higher) const {
  if (!higher.is_null()) return higher.kind == Kind::deletion;
  Fold alone(arena_);
  alone.add({&higher, rules_});
  return alone.peek() == nullptr;
}

void FoldAudit::count_idle(const Node& node, unsigned marks) {
  Tally& tally = ledger_.tally(node.origin);
  add_uses(tally.idle, uses_);
  tally.marks |= marks;
}

}  // namespace lamina::audit
