#include "report/explain.hpp"

#include <algorithm>
#include <utility>

#include "fleet/map_hosts.hpp"
#include "model/missing_key.hpp"
#include "report/ingredients.hpp"
#include "report/mentions.hpp"

namespace lamina {
namespace {

/// All before the last step that starts afresh is overridden.
void mark_outcomes(std::vector<Explanation::Event>& history) {
  const auto acts = [](const Explanation::Event& event) {
    return event.outcome != Explanation::Outcome::idle;
  };
  const auto last = std::find_if(history.rbegin(), history.rend(), acts);
  const bool is_only = std::count_if(history.begin(), history.end(), acts) == 1;
  for (auto event = last; event != history.rend(); ++event) {
    if (!acts(*event)) continue;
    const bool starts_afresh = event->action == Action::set || event->action == Action::remove;
    const bool is_alone = event == last && (starts_afresh || is_only);
    event->outcome = is_alone ? Explanation::Outcome::wins : Explanation::Outcome::contributes;
    if (starts_afresh) return;
  }
}

}  // namespace

Explanation explain(const Fleet& fleet, std::size_t index, const KeyPath& key, const Redactor& secrets) {
  const Host host = fleet.host(index);
  const Tree tree = fleet.model().render_key(host, key);
  return explain(fleet, host, fleet.model().select(host), tree, key, secrets);
}

Explanation explain(const Fleet& fleet, const Host& host, const Selection& selection, const Tree& tree,
                    const KeyPath& key, const Redactor& secrets) {
  Explanation explanation{.key = to_string(key), .host = host.name};
  Arena& arena = *explanation.arena;
  arena.keep(tree.arena);
  arena.keep(selection.arena);
  arena.keep(host.facts.arena);
  const Node* value = find_path(*tree.root, key);
  std::vector<Step> steps = fleet.model().history(host, selection, key);
  if (value != nullptr) {
    explanation.value = secrets.redact(arena, key, *value, tree.root);
    find_ingredients(secrets, *tree.root, key, *value, explanation);
    find_mentions(fleet.model(), secrets, *tree.root, explanation);
  } else if (describe_deletion(steps, key).empty()) {
    explanation.hint = why_key_is_missing(fleet.model(), host, *tree.root, key);
  }

  const ReasonRedactor reasons(host, selection, secrets);

  std::size_t settled_layers = 0;  // what lies below these has no say
  for (Step& step : steps) {
    const bool is_mapping = step.value != nullptr && step.value->is_mapping();
    const bool replaces = step.layer < selection.layers.size() &&
                          selection.layers[step.layer].operand.rules == Rules::replacing;
    if (step.action == Action::set && !key.empty() && (replaces || !is_mapping))
      settled_layers = step.layer + 1;
    const std::span<const PathStep> path = std::span(key).first(step.parent.value_or(key.size()));
    Explanation::Event event{.origin = step.origin, .action = step.action, .via = std::move(step.via)};
    if (step.value != nullptr) {
      const bool is_final = value != nullptr && step.origin == value->origin;
      event.value = secrets.redact(arena, path, *step.value, tree.root,
                                   is_final ? Redactor::Of::result : Redactor::Of::earlier);
    }
    if (step.layer < selection.layers.size())
      event.reason = reasons.redact(selection.layers[step.layer].reason);
    if (step.did_nothing) event.outcome = Explanation::Outcome::idle;
    if (!step.reason.empty()) event.reason = reasons.redact(step.reason);
    if (step.parent) event.parent = to_string(path);
    const bool retains = step.value != nullptr && steering_of(*step.value).all.retain;
    event.replaces = step.replaces_parent || (step.action == Action::set && retains);
    explanation.history.push_back(std::move(event));
  }
  mark_outcomes(explanation.history);
  for (const auto& [source, layers_below, reason] : selection.unreadable)
    explanation.unreadable.push_back({source->name, reasons.redact(reason), layers_below >= settled_layers});
  for (const auto& [name, reason, under, may_set] : selection.skipped) {
    const auto [on_key, on_layer] = std::ranges::mismatch(key, under);
    if (on_key != key.end() && on_layer != under.end()) continue;
    if (may_set && !key.empty() && !may_set(key.front().key)) continue;
    explanation.skipped.push_back({reasons.redact(name), reasons.redact(reason)});
  }
  return explanation;
}

FailureLog explain_all(const Fleet& fleet, const KeyPath& key, const Redactor& secrets,
                       const Schedule& schedule, const std::function<void(const Explanation&)>& take) {
  return map_hosts<Explanation>(
      fleet.size(), schedule, [&](std::size_t index) { return explain(fleet, index, key, secrets); }, take);
}

}  // namespace lamina
