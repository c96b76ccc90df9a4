#include "merge/borgmatic_loader.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "value/build.hpp"
#include "value/steering.hpp"

namespace lamina {
namespace {

bool is_merge_entry(const Entry& entry) { return entry.key->has(has_merge_key); }

class Reordering {
 public:
  explicit Reordering(Arena& arena) : arena_(arena) {}

  const Node* rewrite(const Node& node, bool is_under_key) {
    if (!node.is_collection() || !node.has(holds_uncomposed | holds_steering)) return &node;
    if (!node.has(anchored) || node.size == 0) return rewrite_anew(node, is_under_key);
    const Node*& known = by_anchor_[node.data];
    if (known == nullptr) return known = rewrite_anew(node, is_under_key);
    Node* alias = shallow_copy(arena_, *known);
    alias->origin = node.origin;
    alias->flags |= node.flags & aliased;
    return alias;
  }

 private:
  /// A mapping taken apart.
  struct Levels {
    std::vector<Entry> own;  ///< with no `<<` at any depth
    /// By depth: the `<<` there, inside the keys that lead to them.
    std::map<std::size_t, std::vector<Entry>> merges;
  };

  const Node* rewrite_anew(const Node& node, bool is_under_key) {
    Node* result = node.is_list() ? list(node) : mapping(node, is_under_key);
    result->flags |= node.flags & (secret | anchored | aliased | omitted | holds_marks);
    return result;
  }

  Node* list(const Node& node) {
    std::vector<const Node*> omits;
    std::set<std::string_view> texts;
    for (const Node* omit : steering_of(node).all.omits) {
      if (omit->is_collection()) continue;
      omits.push_back(omit);
      texts.insert(omit->text());
    }
    Draft result(arena_, node);
    for (const Node*& item : result.items())
      item = item->is_scalar() && texts.contains(item->text()) ? nullptr : rewrite(*item, false);
    Steering steering = steering_of(node);
    steering.unspent.omits = steering.all.omits = arena_.copy<const Node*>(omits);
    if (!steering.all.empty()) edit_extra(arena_, *result.node()).steering = arena_.make(steering);
    result.seal()->flags |= node.flags & holds_uncomposed;
    return result.node();
  }

  Node* mapping(const Node& node, bool is_under_key) {
    Levels levels = take_apart(node, is_under_key, node.has(has_merge_key | repeats_key));
    levels.own.insert(levels.own.end(), levels.merges[0].begin(), levels.merges[0].end());
    levels.merges.erase(0);
    Node* result = like(node, levels.own);
    for (const auto& [depth, entries] : levels.merges) {
      Node* key = make_key(arena_, "<<");
      key->flags |= has_merge_key;
      const std::array<const Node*, 2> highest_first{result, like(node, entries)};
      result = like(node, std::array{Entry{key, make_list(arena_, highest_first)}});
    }
    result->extra = node.extra;
    result->flags |= node.flags & holds_steering;
    return result;
  }

  Levels take_apart(const Node& node, bool is_under_key, bool meets_others) {
    Levels levels;
    for (const Entry& entry : node.entries()) {
      const Node& value = *entry.value;
      if (is_merge_entry(entry)) {
        std::vector<Entry>& merges = levels.merges[0];
        if (is_under_key && value.kind == Kind::include) merges.clear();
        merges.push_back({entry.key, rewrite(value, false)});
      } else if (meets_others && value.is_mapping() && value.has(holds_uncomposed) &&
                 value.extra == nullptr && !value.has(secret)) {
        const Levels inner = take_apart(value, true, true);
        levels.own.push_back({entry.key, like(value, inner.own)});
        for (const auto& [depth, entries] : inner.merges)
          levels.merges[depth + 1].push_back({entry.key, like(value, entries)});
      } else {
        levels.own.push_back({entry.key, rewrite(value, true)});
      }
    }
    return levels;
  }

  /// A mapping that stands where `node` did, and whose keys may repeat if its keys did.
  Node* like(const Node& node, std::span<const Entry> entries) {
    Node* result = make_mapping(arena_, entries, node.origin);
    if (node.has(repeats_key)) result->flags |= repeats_key | holds_uncomposed;
    if (std::ranges::any_of(entries, is_merge_entry)) result->flags |= has_merge_key | holds_uncomposed;
    return result;
  }

  Arena& arena_;
  std::map<const void*, const Node*> by_anchor_;
};

}  // namespace

const Node& in_borgmatic_order(Arena& arena, const Node& written) {
  return *Reordering(arena).rewrite(written, false);
}

}  // namespace lamina
