#include "merge/directives.hpp"

#include <algorithm>
#include <unordered_set>

#include "merge/fold.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

constexpr std::size_t most_idle_tags = 20;

/// The lower `!omit`s and then those that `kept` has. A fold adds to its own in place.
void gather_omits(Arena& arena, const Below& below, Steering& kept) {
  const auto lower = below.steering.all.omits;
  const auto higher = kept.all.omits;
  kept.room_for_omits = 0;
  if (lower.empty()) return;
  std::size_t room = below.is_draft ? below.steering.room_for_omits : 0;
  auto* omits = const_cast<const Node**>(lower.data());
  if (higher.size() > room) {
    check_limits(lower.size() + higher.size(), 0, 0, kept.origin);
    room = higher.size() + lower.size();
    omits = static_cast<const Node**>(arena.allocate((lower.size() + room) * sizeof(void*)));
    std::copy(lower.begin(), lower.end(), omits);
  }
  std::copy(higher.begin(), higher.end(), omits + lower.size());
  kept.all.omits = {omits, lower.size() + higher.size()};
  kept.room_for_omits = room - higher.size();
}

std::string tag_name(const Directive& directive) {
  if (directive.retain) return "!retain";
  if (directive.list_tag == ListTag::merge) return format("!merge:{}", directive.field);
  if (directive.list_tag == ListTag::none) return "!omit";
  return directive.list_tag == ListTag::append ? "!append" : "!prepend";
}

// A tag on the root of a merged file has the `<<` of this very mapping around it.
bool came_by_merge_key(const Node& node) {
  if (!node.has(has_merge_key) || node.sources() == nullptr) return false;
  const auto& operands = node.sources()->operands;
  return std::any_of(operands.begin(), operands.end(), [&](const Operand& operand) {
    return steering_of(*operand.value).origin == steering_of(node).origin;
  });
}

void find_idle_tags(const Node& node, std::unordered_set<const Node*>& seen,
                    std::vector<Diagnostic>& errors) {
  if (!node.has(holds_steering) || errors.size() == most_idle_tags || !seen.insert(&node).second) return;
  const Steering& steering = steering_of(node);
  const bool is_deletion = node.kind == Kind::deletion;
  if (is_deletion || (!steering.unspent.empty() && !came_by_merge_key(node))) {
    errors.push_back(
        {format("{} has nothing to act on", is_deletion ? "!delete" : tag_name(steering.unspent)),
         {is_deletion ? node.origin : steering.origin},
         "it acts on a value from a `<<` or a lower layer, and there is neither; name the lower files too, "
         "or remove the tag"});
  } else if (node.is_list()) {
    for (const Node* item : node.items()) find_idle_tags(*item, seen, errors);
  } else if (node.is_mapping() && !node.has(has_merge_key)) {
    for (const Entry& entry : node.entries()) find_idle_tags(*entry.value, seen, errors);
  }
}

}  // namespace

const Node* pass_on_steering(Arena& arena, const Node& result, const Below& below, const Steering& higher) {
  const Steering& lower = below.steering;
  const bool afresh = lower.afresh || below.kind == Kind::deletion;
  if (&lower == &no_steering && &higher == &no_steering && !afresh) return &result;

  Steering kept = higher;
  kept.afresh = afresh;
  if (below.kind != Kind::deletion) kept.unspent = {};
  kept.all.retain = higher.all.retain || lower.all.retain;
  if (higher.all.list_tag == ListTag::none) {
    kept.all.list_tag = lower.all.list_tag;
    kept.all.field = lower.all.field;
  }
  gather_omits(arena, below, kept);
  if (below.kind == result.kind) {
    kept.unspent = lower.unspent;
    if (!lower.unspent.empty() || &higher == &no_steering) kept.origin = lower.origin;
  }
  Node* steered = result.has(draft) ? Draft(arena, result).node() : shallow_copy(arena, result);
  edit_extra(arena, *steered).steering = arena.make(kept);
  steered->flags |= holds_steering;
  return steered;
}

const Node* strip_steering(Arena& arena, const Node& value, Rewrites& stripped) {
  if (!value.has(holds_steering)) return &value;
  if (!value.is_collection()) {
    Node* scalar = shallow_copy(arena, value);
    edit_extra(arena, *scalar).steering = nullptr;
    scalar->flags &= ~holds_steering;
    return scalar;
  }
  return stripped.once(arena, value, [&] {
    Draft copy(arena, value);
    const auto strip = [&](const Node*& child) {
      child = child->kind == Kind::deletion ? nullptr : strip_steering(arena, *child, stripped);
    };
    if (value.is_list()) {
      for (const Node*& item : copy.items()) strip(item);
    } else {
      for (Entry& entry : copy.entries()) strip(entry.value);
    }
    return copy.seal();
  });
}

void reject_idle_tags(const Node& root) {
  std::unordered_set<const Node*> seen;
  std::vector<Diagnostic> errors;
  find_idle_tags(root, seen, errors);
  if (!errors.empty()) throw Failure(std::move(errors));
}

}  // namespace lamina
