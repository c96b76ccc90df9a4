#include "frontends/helm/dead_lines.hpp"

#include <algorithm>

#include "frontends/helm/release.hpp"
#include "read/equality.hpp"

namespace lamina::helm {
namespace {

class DeadLines {
 public:
  DeadLines(const Selection& selection, bool finds_overridden)
      : selection_(selection),
        release_(release_of(selection)),
        arena_(*selection.arena),
        layers_(values_of(selection.layers)),
        stages_(stages_of(selection)),
        given_(finds_overridden ? merge_given(arena_, std::span(layers_).subspan(release_.parts.size()))
                                : nullptr) {}

  void report(MergeAudit& audit) {
    const Node* with_parents = values_without_suspects(true);
    suspects_.clear();
    const Node* without_parents = values_without_suspects(false);
    const auto is_unchanged = [&](const Node* values, const Node& key) {
      const Node* real = stages_.back()->find(key);
      const Node* tried = values->find(key);
      return real != nullptr && tried != nullptr ? equivalent(*real, *tried) : real == tried;
    };
    std::map<const Node*, bool> safe_keys;
    for (const auto& [top_key, value, below, above] : suspects_) {
      const auto [safe, is_new] = safe_keys.try_emplace(top_key);
      if (is_new)
        safe->second = is_unchanged(with_parents, *top_key) && is_unchanged(without_parents, *top_key);
      if (safe->second) below != nullptr ? audit.repeats(*value, *below) : audit.overrides(*above, *value);
    }
  }

 private:
  struct Suspect {
    const Node* top_key;
    const Node* value;
    const Node* below;  ///< that it repeats, or null
    const Node* above;  ///< that overrides it otherwise
  };

  const Node* values_without_suspects(bool keeps_parents) {
    keeps_parents_ = keeps_parents;
    std::vector<const Node*> pruned = layers_;
    for (std::size_t index = release_.parts.size(); index < pruned.size(); ++index) {
      if (selection_.layers[index].file->root == layers_[index])
        pruned[index] = prune(*layers_[index], stages_[index - 1], given_);
    }
    return release_.values(arena_, pruned, pruned.size());
  }

  const Node* prune(const Node& mapping, const Node* below, const Node* above) {
    // Deleting a key beside a `<<` would uncover the anchor's.
    if (mapping.sources() != nullptr) return &mapping;
    Draft rest(arena_, mapping);
    for (auto& [key, value] : rest.entries()) {
      if (path_.empty()) top_key_ = key;
      path_.push_back({std::string(key->text())});
      const Node* lower = below != nullptr ? below->find(*key) : nullptr;
      const Node* higher = above != nullptr ? above->find(*key) : nullptr;
      if (is_judged()) value = what_stays(*value, lower, higher);
      path_.pop_back();
    }
    return rest.seal();
  }

  const Node* what_stays(const Node& value, const Node* below, const Node* above) {
    if (value.is_mapping() && value.size > 0) {
      const Node* rest = prune(value, below, above);
      return rest->size > 0 || keeps_parents_ ? rest : nullptr;
    }
    if (value.is_null()) return &value;
    const bool repeats = below != nullptr && equivalent(value, *below);
    if (!repeats && (above == nullptr || above->is_mapping() || equivalent(value, *above))) return &value;
    suspects_.push_back({top_key_, &value, repeats ? below : nullptr, above});
    return nullptr;
  }

  /// Globals and switches act on other keys than their own.
  [[nodiscard]] bool is_judged() const {
    return path_.back().key != "global" &&
           std::ranges::find(release_.switches, path_) == release_.switches.end() &&
           std::ranges::find(release_.unknown, path_) == release_.unknown.end();
  }

  const Selection& selection_;
  const Release& release_;
  Arena& arena_;
  std::vector<const Node*> layers_;
  std::span<const Node* const> stages_;
  const Node* given_;
  std::vector<Suspect> suspects_;
  KeyPath path_;
  const Node* top_key_ = nullptr;
  bool keeps_parents_ = false;
};

}  // namespace

void audit_release(const Selection& selection, bool finds_overridden, MergeAudit& audit) {
  for (const DocumentPtr& file : selection.files) {
    if (file->written->is_list()) audit.keep(*file->source);  // several documents
  }
  DeadLines(selection, finds_overridden).report(audit);
}

}  // namespace lamina::helm
