#include "secrets/walks.hpp"

#include <algorithm>
#include <tuple>

#include "merge/fold.hpp"
#include "value/format.hpp"
#include "value/limits.hpp"
#include "value/steering.hpp"

namespace lamina {
namespace {

/// Overridden values count, so a small result may hide a vast walk. Past these, all is taken for secret.
constexpr std::size_t most_surveyed_nodes = 8 * limits::values;
constexpr std::size_t most_surveyed_depth = 4 * limits::nesting;
constexpr std::size_t most_surveyed_marks = 250'000;
constexpr std::size_t steps_in_a_mark = 8;  ///< of a `!ref`, in memory
constexpr std::size_t most_separate_items = 64;

void set_stamp(SecretMap& map, const Node& node, Secrecy secrecy) {
  Secrecy& known = map.stamps[stamp_of(node)];
  known = std::max(known, secrecy);
}

/// One level of a walk. The limit on nesting does not bound it, since each `<<` source may have sources too.
class Descent {
 public:
  explicit Descent(std::size_t& depth) : depth_(++depth) {}
  Descent(const Descent&) = delete;
  Descent& operator=(const Descent&) = delete;
  ~Descent() { --depth_; }

  [[nodiscard]] bool is_too_deep() const { return depth_ > most_surveyed_depth; }

 private:
  std::size_t& depth_;
};

class MarkWalk {
 public:
  MarkWalk(SecretMap& map, Spot& top, const KeyPath& path) : map_(map), top_(top) {
    for (const PathStep& step : path) trail_.push_back({.key = step.key});
  }

  /// `stamp` is set inside a list item that is secret. Returns whether the tree has anchors.
  bool visit(const Node& node, Secrecy stamp = Secrecy::none) {
    if (!goes_on()) return false;
    has_anchors_ |= node.has(Flag::anchored);
    if (node.has(Flag::secret)) stamp = mark_tagged();
    // Aliases multiply. Their insides matter again only if they have marks, at a path that does not move.
    const bool is_shared = node.has(Flag::anchored) && node.depth > 0 && node.size > 0;
    const std::size_t marks_before = marks_;
    if (const auto seen = is_shared ? has_marks_.find({node.data, stamp}) : has_marks_.end();
        seen != has_marks_.end() && (!seen->second || is_in_list())) {
      marks_ += seen->second ? 1 : 0;
      return true;
    }
    if (node.is_mapping()) {
      visit_mapping(node, stamp, false);
    } else if (node.is_list()) {
      visit_list(node, stamp);
    } else {
      if (stamp != Secrecy::none) set_stamp(map_, node, stamp);
      if (const auto copied = node.kind == Kind::ref ? copied_reference(node) : std::nullopt) {
        spot().copies.try_emplace(to_string(*copied), *copied);
        marks_ += copied->path.size() / steps_in_a_mark;
      }
    }
    if (is_shared) has_marks_[{node.data, stamp}] |= marks_ > marks_before;
    return has_anchors_;
  }

 private:
  struct Hop {
    std::string_view key;
    const Node* item = nullptr;
    std::size_t ordinal = 0;  ///< among the list's items and `!omit`s
    std::optional<std::size_t> index;
    Spot* spot = nullptr;  ///< made only when there is something to put in it
  };

  /// Counts a step. Once there are too many, all is secret.
  bool goes_on() {
    if (++visited_ <= most_surveyed_nodes && marks_ <= most_surveyed_marks) return true;
    top_.secrecy = Secrecy::tagged;
    return false;
  }

  Spot& spot() {
    ++marks_;
    Spot* parent = &top_;
    for (Hop& hop : trail_) {
      if (hop.spot == nullptr)
        hop.spot = hop.item != nullptr ? &item_spot(*parent, hop) : &parent->keys[std::string(hop.key)];
      parent = hop.spot;
    }
    return *parent;
  }

  /// Where thousands of hosts each write their own list, the items at one place share what is known.
  static Spot& item_spot(Spot& list, const Hop& hop) {
    const Source* source = list.items.size() < most_separate_items ? hop.item->origin.source : nullptr;
    std::string key = format("{}:{}", hop.ordinal, source != nullptr ? source->name : "");
    std::vector<std::string> labels = item_labels(hop.index, hop.item, nullptr);
    // So do thousands of items with one name or text, each of which would find all the others.
    for (const std::string& label : labels) {
      const bool names_item = label.starts_with('=') || label.starts_with(".name=");
      if (names_item && list.labels[label].size() >= most_separate_items) key = label;
    }
    Spot& item = list.items[key];
    for (std::string& label : labels) list.labels[std::move(label)].insert(&item);
    return item;
  }

  [[nodiscard]] std::size_t trail_print() const {
    std::size_t print = 0;
    for (const Hop& hop : trail_)
      print = (print * 1'000'003) ^ (std::hash<std::string_view>{}(hop.key) + hop.ordinal);
    return print;
  }

  static bool is_key(const Hop& hop) { return hop.item == nullptr; }
  [[nodiscard]] bool is_in_list() const { return !std::all_of(trail_.begin(), trail_.end(), is_key); }

  /// Returns the stamp for what is inside, which only a list can move to another path.
  Secrecy mark_tagged() {
    spot().secrecy = Secrecy::tagged;
    const auto last_key = std::find_if(trail_.rbegin(), trail_.rend(), is_key);
    if (last_key != trail_.rend()) map_.tagged_names.emplace(last_key->key);
    return is_in_list() ? Secrecy::tagged : Secrecy::none;
  }

  /// A `<<` source that is tagged makes its own keys secret, not those of the mapping that takes it in.
  void visit_mapping(const Node& mapping, Secrecy stamp, bool is_secret_source) {
    const Descent descent(depth_);
    if (descent.is_too_deep()) visited_ = most_surveyed_nodes;
    if (!goes_on()) return;
    const PairName name = pair_name(&mapping);
    if (name >= PairName::computed) spot().may_be_secret_pair = true;
    // In a list its path says nothing, as another layer may put any pair there.
    const bool is_pair = name == PairName::secret;
    if (is_pair && !is_in_list()) {
      Secrecy& of_value = spot().keys["value"].secrecy;
      of_value = std::max(of_value, Secrecy::named);
    }
    for (const Entry& entry : mapping.entries()) {
      trail_.push_back({.key = entry.key->text()});
      Secrecy inner = stamp;
      if (is_secret_source) inner = mark_tagged();
      if (is_pair && is_in_list() && entry.key->text() == "value") inner = std::max(inner, Secrecy::named);
      visit(*entry.value, inner);
      trail_.pop_back();
    }
    if (mapping.sources() == nullptr) return;
    for (const Operand& operand : mapping.sources()->operands) {
      const Node& source = *operand.value;
      if (!source.is_mapping() || !source.has(Flag::holds_marks | Flag::secret | Flag::anchored)) continue;
      if (!sources_.emplace(&source, trail_print()).second) continue;
      has_anchors_ |= source.has(Flag::anchored);
      visit_mapping(source, stamp, source.has(Flag::secret));
    }
  }

  void visit_list(const Node& list, Secrecy stamp) {
    const Descent descent(depth_);
    const Directive& tags = steering_of(list).all;
    if (tags.list_tag == ListTag::merge) spot().merge_fields.emplace(tags.field);
    // Items that are added to others end up at other indexes.
    const bool moves = tags.adds() && !tags.retain;
    std::size_t ordinal = 0;
    const auto visit_item = [&](const Node* item, std::optional<std::size_t> index) {
      trail_.push_back({.item = item, .ordinal = ordinal++, .index = index});
      visit(*item, stamp);
      trail_.pop_back();
    };
    for (std::size_t index = 0; index < list.size; ++index) {
      visit_item(list.items()[index], moves ? std::nullopt : std::optional(index));
    }
    for (const Node* omit : tags.omits) visit_item(omit, std::nullopt);
  }

  SecretMap& map_;
  Spot& top_;
  std::vector<Hop> trail_;
  std::set<std::pair<const Node*, std::size_t>> sources_;
  std::map<std::pair<const void*, Secrecy>, bool> has_marks_;  ///< of the anchored values seen
  std::size_t visited_ = 0;
  std::size_t depth_ = 0;
  std::size_t marks_ = 0;
  bool has_anchors_ = false;
};

class AnchorWalk {
 public:
  explicit AnchorWalk(SecretMap& map) : map_(map) {}

  void visit(const Node& node, Cursor cursor, Secrecy of_parent, bool stamping) {
    const Descent descent(depth_);
    if (++visited_ > most_surveyed_nodes || descent.is_too_deep()) {
      map_.configuration.secrecy = Secrecy::tagged;
      return;
    }
    if (!stamping && !node.has(Flag::holds_marks | Flag::anchored)) return;
    map_.notice(cursor, node);
    // Shared defaults do not become secret by being used somewhere below a key such as `token-service`.
    if (node.has(Flag::anchored) && (cursor.secrecy > of_parent || !node.has(Flag::aliased))) stamping = true;
    if (node.has(Flag::anchored) && node.depth > 0 && !is_new(node.data, cursor, stamping)) return;
    if (node.is_mapping()) {
      visit_mapping(node, cursor, stamping);
    } else if (node.is_list()) {
      for (std::size_t index = 0; index < node.size; ++index) {
        const Node* item = node.items()[index];
        visit(*item, cursor.at_item(index, item), cursor.secrecy, stamping);
      }
      for (const Node* omit : steering_of(node).all.omits) {
        visit(*omit, cursor.at_item(std::nullopt, omit), cursor.secrecy, stamping);
      }
    } else if (stamping && cursor.is_secret()) {
      set_stamp(map_, node, cursor.secrecy);
    }
  }

 private:
  bool is_new(const void* shared, const Cursor& cursor, bool stamping) {
    return seen_.emplace(shared, cursor.secrecy, cursor.spots, stamping).second;
  }

  void visit_mapping(const Node& mapping, const Cursor& cursor, bool stamping) {
    for (const Entry& entry : mapping.entries()) {
      visit(*entry.value, map_.at_key(cursor, entry.key->text(), &mapping), cursor.secrecy, stamping);
    }
    if (mapping.sources() == nullptr) return;
    for (const Operand& operand : mapping.sources()->operands) {
      if (is_new(operand.value, cursor, stamping)) {
        visit(*operand.value, cursor, cursor.secrecy, stamping);
      }
    }
  }

  SecretMap& map_;
  std::set<std::tuple<const void*, Secrecy, std::vector<const Spot*>, bool>> seen_;
  std::size_t depth_ = 0;
  std::size_t visited_ = 0;
};

}  // namespace

bool record_marks(SecretMap& map, Spot& top, const KeyPath& path, const Node& value) {
  return MarkWalk(map, top, path).visit(value);
}

void stamp_anchored(SecretMap& map, const Cursor& cursor, const Node& value) {
  AnchorWalk(map).visit(value, cursor, cursor.secrecy, false);
}

void stamp_inventory(SecretMap& map, const Node& inventory) {
  const Cursor cursor = map.locate({}, true, nullptr);
  AnchorWalk walk(map);
  for (const Entry& host : inventory.entries()) walk.visit(*host.value, cursor, cursor.secrecy, false);
}

}  // namespace lamina
