#include "report/lint/uses.hpp"

#include "merge/directives.hpp"
#include "report/lint/observer.hpp"

namespace lamina::audit {
namespace {

/// Bounds the memory of a fleet in which few hosts share their files.
constexpr std::size_t most_hosts_kept = 1024;

bool may_hold_entries(const Node& node) {
  return node.is_mapping() || (node.is_list() && (node.depth > 1 || node.has(holds_steering)));
}

/// The lists and mappings that a node was written with, or merged from.
template <typename Visit>
void for_each_part(const Node& node, Visit visit) {
  const auto offer = [&](const Node* part) {
    if (may_hold_entries(*part)) visit(part);
  };
  if (node.sources() != nullptr) {
    for (const Operand& operand : node.sources()->operands) offer(operand.value);
  } else if (node.is_mapping()) {
    for (const Entry& entry : node.entries()) offer(entry.value);
  } else if (node.is_list()) {
    for (const Node* item : node.items()) offer(item);
    for (const Node* omit : steering_of(node).all.omits) offer(omit);
  }
}

}  // namespace

void UseCounter::add(const Selection& selection) {
  Uses roots;
  // The parts of a settings file that are no layer have no uses, but their merges still matter.
  for (const DocumentPtr& file : selection.files) roots[file->root];
  for (const Layer& layer : selection.layers) {
    ++roots[layer.is_converted ? layer.file->root : layer.operand.value];
    if (layer.operand.value->has(holds_deferred | holds_steering)) ledger_.reads_spelling = true;
  }
  const std::size_t before = deferred_.size();
  spread(roots, true);
  if (deferred_.size() > before) {
    owners_.push_back(selection.arena);
    owners_.insert(owners_.end(), selection.files.begin(), selection.files.end());
    if (++hosts_kept_ == most_hosts_kept) finish();
  }
}

void UseCounter::take(UseCounter& other) {
  for (const auto& [node, uses] : std::exchange(other.deferred_, {})) add_uses(deferred_[node], uses);
  for (auto& owner : std::exchange(other.owners_, {})) owners_.push_back(std::move(owner));
}

void UseCounter::finish() {
  spread(std::exchange(deferred_, {}), false);
  ledger_.forget_sources();
  owners_.clear();
  hosts_kept_ = 0;
}

/// Takes each node after all that lead to it, since there may be exponentially many ways to one.
void UseCounter::spread(const Uses& roots, bool defers) {
  struct State {
    std::uint64_t uses = 0;
    std::size_t ways_left = 0;
  };
  std::unordered_map<const Node*, State> states;
  std::vector<const Node*> stack;
  const auto is_deferred = [&](const Node* node) { return defers && node->arena != 0; };

  const auto discover = [&](const Node* node) {
    if (!is_deferred(node) && states[node].ways_left++ == 0) stack.push_back(node);
  };
  const auto pop = [&]() -> const Node& {
    const Node* node = stack.back();
    stack.pop_back();
    return *node;
  };
  for (const auto& root : roots) discover(root.first);
  while (!stack.empty()) for_each_part(pop(), discover);

  const auto arrive = [&](const Node* node, std::uint64_t uses) {
    if (is_deferred(node)) return add_uses(deferred_[node], uses);
    State& state = states[node];
    add_uses(state.uses, uses);
    if (--state.ways_left == 0) stack.push_back(node);
  };
  for (const auto& [root, uses] : roots) arrive(root, uses);
  while (!stack.empty()) {
    const Node& node = pop();
    const std::uint64_t uses = states[&node].uses;
    count(node, uses);
    for_each_part(node, [&](const Node* part) { arrive(part, uses); });
  }
}

void UseCounter::count(const Node& node, std::uint64_t uses) {
  if (node.sources() != nullptr) {
    Arena arena;
    FoldAudit fold(ledger_, arena, uses);
    for (const Operand& operand : node.sources()->operands) fold.add(operand);
  } else if (node.is_mapping()) {
    for (const Entry& entry : node.entries()) add_uses(ledger_.tally(entry.key->origin).uses, uses);
    // A file that is included as a value stands at the place of its `!include`.
    const Source* file = node.size == 1 ? node.entries().front().key->origin.source : nullptr;
    if (file != nullptr && file != node.origin.source) ledger_.record(*file).is_value = true;
  } else if (uses > 0) {
    for (const Node* omit : steering_of(node).all.omits) ledger_.tally(omit->origin).marks |= is_omit;
  }
}

}  // namespace lamina::audit
