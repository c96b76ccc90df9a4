#include "frontends/salt/aliases.hpp"

#include <algorithm>
#include <map>

#include "read/equality.hpp"

namespace lamina::salt {
namespace {

bool holds_aliased_collection(const Node& node) {
  if (!node.has(holds_marks) || !node.is_collection()) return false;
  if (node.has(aliased | has_merge_key)) return true;
  for (std::size_t at = 0; at < node.size; ++at) {
    if (holds_aliased_collection(*node.child(at))) return true;
  }
  return false;
}

/// The merge as Python does it, in place. The one fold cannot, since its trees never change.
class ObjectMerge {
 public:
  ObjectMerge(Arena& arena, Rules rules) : arena_(arena), rules_(rules) {}

  const Node* run(const Parts& parts) {
    const Object pillar{parts.front().operand.value, 0};
    for (std::size_t at = 1; at < parts.size(); ++at) update(pillar, {parts[at].operand.value, at});
    return as_tree(pillar);
  }

 private:
  /// Aliases share their anchor's `data`. A file that is merged twice gives two sets of objects.
  struct Object {
    const Node* node;
    std::size_t part;

    [[nodiscard]] std::pair<const void*, std::size_t> identity() const {
      return {node->size > 0 ? node->data : node, part};
    }
  };
  struct Changed {
    Draft mapping;
    std::map<std::string_view, std::size_t> parts;  ///< of the values that other parts gave
  };

  static Object child(const Changed& parent, const Entry& entry, std::size_t own_part) {
    const auto given = parent.parts.find(entry.key->text());
    return {entry.value, given != parent.parts.end() ? given->second : own_part};
  }

  void update(const Object& lower, const Object& higher) {
    auto known = changed_.find(lower.identity());
    if (known == changed_.end())
      known = changed_.emplace(lower.identity(), Changed{{arena_, *lower.node}}).first;
    Changed& changed = known->second;
    for (const auto& [key, value] : higher.node->entries()) {
      const Entry* below = changed.mapping.find(*key);
      if (below != nullptr && below->value->is_mapping() && value->is_mapping()) {
        update(child(changed, *below, lower.part), {value, higher.part});
        continue;
      }
      Fold lists(arena_, below != nullptr && value->is_list() && rules_ == Rules::merging_union
                             ? as_tree(child(changed, *below, lower.part))
                             : nullptr);
      lists.add({value, rules_});
      changed.mapping.set(key, lists.result());
      changed.parts[key->text()] = higher.part;
    }
  }

  const Node* as_tree(const Object& object) {
    const Node& node = *object.node;
    if (!node.is_collection()) return &node;
    check_limits(++values_, 0, 0, node.origin);
    const auto changed = changed_.find(object.identity());
    Draft tree(arena_, node.kind, node.origin);
    if (node.is_list()) {
      for (const Node* item : node.items()) tree.push_back(as_tree({item, object.part}));
    } else if (changed == changed_.end()) {
      for (const auto& [key, value] : node.entries()) tree.add(key, as_tree({value, object.part}));
    } else {
      for (const Entry& entry : changed->second.mapping.entries())
        tree.add(entry.key, as_tree(child(changed->second, entry, object.part)));
    }
    return tree.seal();
  }

  Arena& arena_;
  Rules rules_;
  std::map<std::pair<const void*, std::size_t>, Changed> changed_;
  std::size_t values_ = 0;
};

/// What must be merged into `folded` to give `exact`. Null if nothing.
const Node* changes_to(Arena& arena, const Node* folded, const Node& exact) {
  if (folded == nullptr) return &exact;
  if (!folded->is_mapping() || !exact.is_mapping()) return equivalent(*folded, exact) ? nullptr : &exact;
  std::vector<Entry> changes;
  for (const auto& [key, value] : exact.entries()) {
    if (const Node* change = changes_to(arena, folded->find(*key), *value)) changes.push_back({key, change});
  }
  return changes.empty() ? nullptr : make_mapping(arena, changes, exact.origin);
}

/// Whether a later part merges into a top-level key that holds an anchor or an alias.
bool may_change_aliases(const Parts& parts) {
  for (auto part = parts.begin(); part != parts.end(); ++part) {
    const Node& root = *part->operand.value;
    if (!holds_aliased_collection(root)) continue;
    for (const Entry& entry : root.entries()) {
      const auto sets_it = [&](const Layer& later) {
        return later.operand.value->find(*entry.key) != nullptr;
      };
      if (entry.value->is_mapping() && std::any_of(part + 1, parts.end(), sets_it)) return true;
    }
  }
  return false;
}

}  // namespace

void add_changes_through_aliases(Selection& selection, Parts& parts, bool explains) {
  if (parts.empty() || parts.front().operand.rules == Rules::replacing || !may_change_aliases(parts)) return;
  Arena& arena = *selection.arena;
  const Node& folded = *fold_layers(arena, parts);
  const Node* changes =
      changes_to(arena, &folded, *ObjectMerge(arena, parts.front().operand.rules).run(parts));
  if (changes == nullptr) return;
  pin(selection, parts);
  parts.push_back(
      {.operand = {changes, parts.front().operand.rules},
       .file = parts.back().file,
       .reason = explains ? "to Salt, a change to an anchored mapping or an alias changes them all" : ""});
}

}  // namespace lamina::salt
