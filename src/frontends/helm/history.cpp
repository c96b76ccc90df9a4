#include "frontends/helm/history.hpp"

#include <algorithm>

#include "frontends/helm/release.hpp"
#include "read/equality.hpp"

namespace lamina::helm {
namespace {

/// What a layer has at a key, or the value that is no mapping above it, and how many steps lead there.
/// For a global, the outermost chart's counts. Null if it has neither.
std::pair<const Node*, std::size_t> written_at(const Node& layer, const KeyPath& key) {
  const auto global = std::ranges::find(key, "global", &PathStep::key);
  for (auto skipped = key.begin();; ++skipped) {
    const Node* node = &layer;
    auto step = key.begin();
    for (; step != key.end() && node != nullptr && (node->is_mapping() || step->index); ++step) {
      if (global == key.end() || step < skipped || step >= global) node = find_step(*node, *step);
    }
    if (node != nullptr || global == key.end() || skipped == global) return {node, step - key.begin()};
  }
}

std::size_t layer_of(const Selection& selection, const Node& value, std::size_t latest) {
  for (std::size_t index = latest + 1; index-- > 0;) {
    const DocumentPtr& file = selection.layers[index].file;
    if (file != nullptr && file->source.get() == value.origin.source) return index;
  }
  return latest;
}

/// It has nothing to delete. It only tells the chart's users that the key exists.
void add_null_default(const Node& null, std::size_t layer, bool stays_unset, std::vector<Step>& steps) {
  steps.push_back({.origin = null.origin, .action = Action::set, .value = &null, .layer = layer});
  if (!stays_unset) return;
  steps.push_back({.origin = null.origin,
                   .action = Action::remove,
                   .layer = layer,
                   .reason = "Helm drops a default that is null"});
}

}  // namespace

std::vector<Step> trace_release(const Selection& selection, const KeyPath& key) {
  std::vector<Step> steps;
  if (selection.state == nullptr) return steps;
  const std::span<const Node* const> stages = stages_of(selection);
  const Node* before = nullptr;
  for (std::size_t index = 0; index < stages.size(); ++index) {
    const Operand& layer = selection.layers[index].operand;
    const Node* now = find_path(*stages[index], key);
    const Node* const earlier = std::exchange(before, now);
    auto [written, depth] = written_at(*layer.value, key);
    if (written != nullptr && written->origin.source == nullptr) written = nullptr;
    const bool is_own = written != nullptr && depth == key.size();
    if (now == nullptr) {
      if (earlier == nullptr && !(is_own && written->is_null())) continue;
      if (earlier == nullptr && index < release_of(selection).parts.size()) {
        add_null_default(*written, index, find_path(*stages.back(), key) == nullptr, steps);
        continue;
      }
      Step& step =
          steps.emplace_back(Step{(written != nullptr ? written : layer.value)->origin, Action::remove});
      step.layer = index;
      step.did_nothing = earlier == nullptr;
      if (written != nullptr && !is_own) step.parent = depth;
      step.replaces_parent = step.parent && !written->is_null();
      continue;
    }
    const bool merges = now->is_mapping() && earlier != nullptr && earlier->is_mapping();
    if (merges && !(is_own && written->is_mapping())) continue;
    if (!merges && earlier != nullptr && earlier->origin == now->origin && equivalent(*earlier, *now))
      continue;
    const Node* value = is_own && now->is_mapping() && written->is_mapping() ? written : now;
    if (value->origin.source == nullptr) continue;

    // Inside one file there may be more to tell: a `<<`, a repeated key or a second document.
    std::vector<Step> own = trace(*selection.arena, {&layer, 1}, key);
    if (own.empty() || own.back().value != value) own = {{value->origin, Action::set, value}};
    if (merges && own.front().value != nullptr && own.front().value->is_mapping())
      own.front().action = Action::merge;
    for (Step& step : own) {
      step.layer = layer_of(selection, *value, index);
      steps.push_back(std::move(step));
    }
  }
  return steps;
}

}  // namespace lamina::helm
