#include "merge/directives.hpp"

#include <algorithm>
#include <unordered_set>

#include "merge/fold.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

constexpr Steering no_steering{};
constexpr std::size_t most_idle_tags = 20;

Directive combine(Arena& arena, const Directive& lower, const Directive& higher, const Origin& origin) {
  Directive both = higher.list_tag != ListTag::none ? higher : lower;
  both.retain = lower.retain || higher.retain;
  both.omits = lower.omits.empty() ? higher.omits : lower.omits;
  if (!lower.omits.empty() && !higher.omits.empty()) {
    const std::size_t count = lower.omits.size() + higher.omits.size();
    check_limits(count, 0, 0, origin);
    auto* omits = static_cast<const Node**>(arena.allocate(count * sizeof(void*)));
    std::copy(higher.omits.begin(), higher.omits.end(),
              std::copy(lower.omits.begin(), lower.omits.end(), omits));
    both.omits = {omits, count};
  }
  return both;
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

const Steering& steering_of(const Node& node) {
  return node.steering() != nullptr ? *node.steering() : no_steering;
}

const Node* pass_on_steering(Arena& arena, const Node& result, Kind lower_kind, const Steering& lower,
                             const Steering& higher) {
  const bool afresh = lower.afresh || lower_kind == Kind::deletion;
  if (&lower == &no_steering && &higher == &no_steering && !afresh) return &result;
  Steering kept = higher;
  kept.afresh = afresh;
  if (lower_kind != Kind::deletion) kept.unspent = {};
  kept.all = combine(arena, lower.all, higher.all, result.origin);
  if (lower_kind == result.kind) {
    kept.unspent = lower.unspent;
    if (!lower.unspent.empty() || &higher == &no_steering) kept.origin = lower.origin;
  }
  Node* steered = result.has(draft) ? Draft(arena, result).node() : shallow_copy(arena, result);
  edit_extra(arena, *steered).steering = arena.make(kept);
  steered->flags |= holds_steering;
  return steered;
}

const Node* strip_steering(Arena& arena, const Node& value) {
  if (!value.has(holds_steering)) return &value;
  if (!value.is_list() && !value.is_mapping()) {
    Node* scalar = shallow_copy(arena, value);
    edit_extra(arena, *scalar).steering = nullptr;
    scalar->flags &= ~holds_steering;
    return scalar;
  }
  Draft copy(arena, value);
  if (value.is_list()) {
    for (const Node*& item : copy.items()) item = strip_steering(arena, *item);
  } else {
    for (Entry& entry : copy.entries()) {
      entry.value = entry.value->kind == Kind::deletion ? nullptr : strip_steering(arena, *entry.value);
    }
  }
  return copy.seal();
}

void reject_idle_tags(const Node& root) {
  std::unordered_set<const Node*> seen;
  std::vector<Diagnostic> errors;
  find_idle_tags(root, seen, errors);
  if (!errors.empty()) throw Failure(std::move(errors));
}

}  // namespace lamina
