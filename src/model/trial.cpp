#include "model/trial.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "merge/references.hpp"
#include "value/expression.hpp"
#include "value/format.hpp"
#include "value/limits.hpp"

namespace lamina {
namespace {

/// Past these, little is saved, or a limit may be near.
constexpr std::size_t most_risky_paths = 200;
constexpr std::size_t most_trial_values = limits::values / 10;
constexpr std::size_t most_trial_bytes = limits::result_bytes / 10;

constexpr unsigned holds_risk = holds_steering | holds_null | holds_deferred;

/// Only what lies on these paths, which are sorted and agree up to `depth`.
const Node* pruned(Arena& arena, const Node& node, std::span<const KeyPath* const> paths, std::size_t depth) {
  if (!node.is_mapping() || (!paths.empty() && paths.front()->size() == depth)) return &node;
  Draft kept(arena, Kind::mapping, node.origin);
  while (!paths.empty()) {
    const std::string& key = (*paths.front())[depth].key;
    const auto others =
        std::ranges::find_if(paths, [&](const KeyPath* path) { return (*path)[depth].key != key; });
    const auto count = static_cast<std::size_t>(others - paths.begin());
    if (const Node* child = node.find(key))
      kept.add(make_key(arena, key), pruned(arena, *child, paths.first(count), depth + 1));
    paths = paths.subspan(count);
  }
  return kept.seal();
}

}  // namespace

struct Trial::Risks {
  std::set<KeyPath> paths;  ///< without indexes
  /// By text. A `!format` merges as any scalar does, so one of each is tried, apart from its key.
  std::map<std::string_view, const Node*> formats;

  void search(const Node& node, KeyPath& path, bool is_kept) {
    if (!node.has(holds_risk) || paths.size() > most_risky_paths) return;
    const bool is_plain = node.steering() == nullptr && (node.is_mapping() || node.kind == Kind::format);
    if (!is_plain && !std::exchange(is_kept, true)) paths.insert(path);
    if (node.kind == Kind::format && !formats.emplace(node.text(), &node).second) return;
    if (node.kind == Kind::format || node.kind == Kind::ref) add_targets(node);
    for (std::size_t at = 0; node.is_collection() && at < node.size; ++at) {
      if (!node.child(at)->has(holds_risk)) continue;
      path.push_back({std::string(node.is_mapping() ? node.entries()[at].key->text() : "")});
      search(*node.child(at), path, is_kept);
      path.pop_back();
    }
  }

  void add_targets(const Node& tagged) {
    for (Expression::Part& part : expression_of(tagged).parts) {
      if (!part.reference || part.reference->is_fact) continue;
      KeyPath& target = part.reference->path;
      target.erase(std::ranges::find_if(target, [](const PathStep& step) { return step.index.has_value(); }),
                   target.end());
      paths.insert(std::move(target));
    }
  }
};

std::shared_ptr<const Trial::Risks> Trial::risks_of(const Node& layer) const {
  const auto search = [&] {
    const auto risks = std::make_shared<Risks>();
    KeyPath path;
    risks->search(layer, path, false);
    return std::shared_ptr<const Risks>(risks);
  };
  return layer.arena == 0
             ? search()
             : of_shared_layers_.get(format("{} {}", layer.arena, static_cast<const void*>(&layer)), search);
}

bool Trial::passes(const Host& host, const Selection& selection) const {
  if (!selection.errors.empty()) return false;
  Extent whole;
  std::vector<std::shared_ptr<const Risks>> risks;
  std::vector<const KeyPath*> paths;
  std::vector<const Node*> formats;
  for (const Layer& layer : selection.layers) {
    const Node& value = *layer.operand.value;
    const Rules rules = layer.operand.rules;
    if ((rules != Rules::patch && rules != Rules::appending_patch) ||
        (whole.values += value.values) > most_trial_values || (whole.bytes += value.bytes) > most_trial_bytes)
      return false;
    if (!value.has(holds_risk)) continue;
    const Risks& own = *risks.emplace_back(risks_of(value));
    for (const KeyPath& path : own.paths) paths.push_back(&path);
    for (const auto& [text, node] : own.formats) formats.push_back(node);
    if (paths.size() > most_risky_paths) return false;
  }
  if (risks.empty()) return true;
  std::ranges::sort(paths, [](const KeyPath* one, const KeyPath* other) { return *one < *other; });
  Arena& arena = *selection.arena;
  try {
    Fold fold(arena);
    for (const Layer& layer : selection.layers) {
      Operand part = layer.operand;
      part.value = pruned(arena, *part.value, paths, 0);
      fold.add(part);
    }
    const Node* apart = make_key(arena, std::string_view("\0", 1));
    Draft root(arena, *fold.result());
    if (std::ranges::any_of(
            paths, [&](const KeyPath* path) { return path->empty() || path->front().key == apart->text(); }))
      return false;
    root.add(apart, make_list(arena, formats));
    const Node& result = *resolve_references(arena, *root.seal(), *host.facts.root);
    // Any value that was left out may be one more copy of the longest `!format`.
    std::size_t longest = 0;
    for (const Node* text : result.find(*apart)->items())
      longest = std::max<std::size_t>(longest, text->size);
    return result.values <= most_trial_values && result.bytes + longest * whole.values <= most_trial_bytes;
  } catch (const Failure&) {
    return false;
  }
}

}  // namespace lamina
