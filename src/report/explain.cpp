#include "report/explain.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "fleet/map_hosts.hpp"
#include "model/facts.hpp"
#include "model/missing_key.hpp"
#include "read/paths.hpp"
#include "report/ingredients.hpp"
#include "report/mentions.hpp"

namespace lamina {
namespace {

/// Facts in which the one named `top` has its secrets hidden. The others may be missing.
const Node& redacted_fact(const Node& facts, std::string_view top, const Redactor& secrets, Arena& arena) {
  const Node* fact = facts.find(top);
  if (fact == nullptr) return facts;
  const KeyPath path{{std::string(top)}};
  const Node* shown = secrets.redact(arena, Reference{path, true}, *fact, nullptr);
  return shown != fact ? *nest_under(arena, path, shown, facts.origin) : facts;
}

/// The texts of the secret facts that chose a host's layers, which reasons must not give away.
std::vector<std::string> secret_answers(const Host& host, const Selection& selection, const Redactor& secrets,
                                        Arena& arena) {
  std::vector<std::string> texts;
  const auto add = [&](const Node* answer, const Node* shown) {
    if (answer == nullptr || answer == shown) return;
    for (const Node* item : items_of(answer)) {
      if (!item->is_scalar() || item->size == 0) continue;
      texts.emplace_back(item->text());
      texts.push_back(escape_glob(item->text()));
    }
  };
  std::set<std::string_view> asked;
  for (const Selection::Question& question : selection.questions) {
    if (!question.answered || host.facts.root == nullptr || !asked.insert(question.fact).second) continue;
    // A lookup table names a fact with colons, and all else by its key path.
    const Node& facts = *host.facts.root;
    const std::string_view name = question.fact;
    add(find_salt_fact(facts, name),
        find_salt_fact(redacted_fact(facts, name.substr(0, name.find(':')), secrets, arena), name));
    const KeyPath path = fact_path(question.fact);
    if (path.empty()) continue;
    add(find_path(facts, path), find_path(redacted_fact(facts, path.front().key, secrets, arena), path));
  }
  return texts;
}

std::string hide_texts(std::string_view text, const std::vector<std::string>& secrets) {
  std::vector<TextSpan> spans;
  for (const std::string_view secret : secrets) {
    for (std::size_t at = text.find(secret); at != std::string_view::npos; at = text.find(secret, at + 1)) {
      spans.push_back({at, at + secret.size()});
    }
  }
  return hide_spans(text, std::move(spans));
}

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

  const std::vector<std::string> answers = secret_answers(host, selection, secrets, arena);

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
      event.value = is_final ? secrets.redact(arena, path, *step.value, tree.root)
                             : secrets.redact_earlier(arena, path, *step.value, tree.root);
    }
    if (step.layer < selection.layers.size())
      event.reason = hide_texts(selection.layers[step.layer].reason, answers);
    if (step.did_nothing) event.outcome = Explanation::Outcome::idle;
    if (!step.reason.empty()) event.reason = hide_texts(step.reason, answers);
    if (step.parent) event.parent = to_string(path);
    const bool retains = step.value != nullptr && steering_of(*step.value).all.retain;
    event.replaces = step.replaces_parent || (step.action == Action::set && retains);
    explanation.history.push_back(std::move(event));
  }
  mark_outcomes(explanation.history);
  for (const auto& [source, layers_below, reason] : selection.unreadable)
    explanation.unreadable.push_back({source->name, reason, layers_below >= settled_layers});
  for (const auto& [name, reason, under, may_set] : selection.skipped) {
    const auto [on_key, on_layer] = std::ranges::mismatch(key, under);
    if (on_key != key.end() && on_layer != under.end()) continue;
    if (may_set && !key.empty() && !may_set(key.front().key)) continue;
    explanation.skipped.push_back({hide_texts(name, answers), hide_texts(reason, answers)});
  }
  return explanation;
}

FailureLog explain_all(const Fleet& fleet, const KeyPath& key, const Redactor& secrets,
                       const Schedule& schedule, const std::function<void(const Explanation&)>& take) {
  return map_hosts<Explanation>(
      fleet.size(), schedule, [&](std::size_t index) { return explain(fleet, index, key, secrets); }, take);
}

}  // namespace lamina
