#include "frontends/borgmatic/moves.hpp"

#include <algorithm>

#include "value/format.hpp"

namespace lamina::borgmatic {
namespace {

bool ends_with_value(const std::vector<Step>& steps) {
  return !steps.empty() && steps.back().action != Action::remove;
}

class MoveTracer {
 public:
  explicit MoveTracer(const HistoryAsWritten& as_written) : as_written_(as_written) {}

  [[nodiscard]] std::vector<Step> follow(const KeyPath& key, std::span<const Move> moves) const {
    std::vector<Step> steps = as_written_(key);
    for (std::size_t at = 0; at < moves.size(); ++at) {
      const Move& move = moves[at];
      if (!move.to.empty() && leads_to(move.to, key)) {
        add_arrival(key, move, moves.first(at), steps);
      } else if (leads_to(key, move.to)) {
        if (!leads_to(key, move.from)) add_part(key, move, moves.first(at), steps);
      } else if (leads_to(move.from, key) && ends_with_value(steps)) {
        steps.push_back({.origin = move.value->origin,
                         .action = Action::remove,
                         .reason = move.to.empty() ? "borgmatic drops it"
                                                   : format("borgmatic moves it to {}", to_string(move.to))});
      }
    }
    return steps;
  }

 private:
  /// The key is at or inside the place to which the value goes.
  void add_arrival(const KeyPath& key, const Move& move, std::span<const Move> earlier,
                   std::vector<Step>& steps) const {
    KeyPath source = move.from;
    source.insert(source.end(), key.begin() + std::ssize(move.to), key.end());
    const std::vector<Step> brought = brought_from(source, earlier);
    if (brought.empty() && ends_with_value(steps)) {
      steps.push_back({.origin = move.value->origin,
                       .action = Action::remove,
                       .parent = move.to.size(),
                       .replaces_parent = true,
                       .reason = format("it is written as {}", to_string(move.from))});
    }
    steps.insert(steps.end(), brought.begin(), brought.end());
  }

  /// The value becomes a part of the key's.
  void add_part(const KeyPath& key, const Move& move, std::span<const Move> earlier,
                std::vector<Step>& steps) const {
    std::vector<Step> brought = brought_from(move.from, earlier);
    const auto last_set = std::ranges::find(brought.rbegin(), brought.rend(), Action::set, &Step::action);
    if (last_set == brought.rend()) return;
    if (ends_with_value(steps)) last_set->action = move.to[key.size()].index ? Action::append : Action::merge;
    steps.insert(steps.end(), std::prev(last_set.base()), brought.end());
  }

  [[nodiscard]] std::vector<Step> brought_from(const KeyPath& source, std::span<const Move> earlier) const {
    std::vector<Step> steps = follow(source, earlier);
    for (Step& step : steps) {
      step.parent.reset();  // it counts the steps of another path
      if (step.reason.empty()) step.reason = format("it is written as {}", to_string(source));
    }
    return steps;
  }

  const HistoryAsWritten& as_written_;
};

}  // namespace

std::vector<Step> trace_through(const Upgraded& job, const KeyPath& key, const HistoryAsWritten& as_written) {
  if (key.empty()) return as_written(key);
  std::vector<Step> steps = MoveTracer(as_written).follow(key, job.moves);
  const Node* value = find_path(*job.root, key);
  if (value != nullptr && !ends_with_value(steps))
    steps.push_back(
        {.origin = value->origin, .action = Action::set, .value = value, .reason = "borgmatic adds it"});
  return steps;
}

}  // namespace lamina::borgmatic
