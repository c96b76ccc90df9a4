#include "frontends/hiera/trace.hpp"

#include <algorithm>

#include "frontends/hiera/layers.hpp"
#include "frontends/hiera/ruby.hpp"
#include "frontends/hiera/syntax.hpp"

namespace lamina::hiera {
namespace {

using Method = Strategy::Method;

/// Follows one key path through the files that have its top-level key, lowest first.
class Tracer {
 public:
  Tracer(Lookup& lookup, Arena& arena, const KeyPath& path, Strategy strategy)
      : lookup_(lookup), arena_(arena), path_(path), strategy_(std::move(strategy)) {}

  void add(const Provider::Hit& hit, std::size_t layer, const Provider& provider) {
    files_.push_back({&provider, provider.files[hit.file].level});
    // The merge acts on the interpolated value, but a step shows what was written.
    const Node* value = interpolated(hit);
    Step step{hit.entry->key->origin, Action::set, hit.entry->value, layer};
    std::optional<Step> replacing;
    for (std::size_t depth = 1; depth < path_.size(); ++depth) {
      if (!step.parent && step.value->kind != value->kind) step.parent = depth;  // an alias
      if (!replacing && replaces(*value, depth)) {
        replacing = step;
        replacing->parent = step.parent.value_or(depth);
      }
      if (!replacing && value->is_list() && action(*value, depth) != Action::merge) {
        // Merging moves items, so an index does not say which file's item is meant.
        step.parent = step.parent.value_or(depth);
        return add_step(step, *value, depth);
      }
      const Node* child = find_step(*value, path_[depth]);
      if (child == nullptr) {
        if (replacing && std::exchange(below_, nullptr) != nullptr) steps.push_back(*replacing);
        return;
      }
      if (!step.parent) {
        const Node* written = find_step(*step.value, path_[depth]);
        step.value = written != nullptr ? written : child;
        step.origin = step.value->origin;
      }
      value = child;
    }
    if (replacing) below_ = nullptr;
    add_step(step, *value, path_.size());
  }

  std::vector<Step> steps;

 private:
  const Node* interpolated(const Provider::Hit& hit) {
    try {
      return lookup_.value_of(hit);
    } catch (const Failure&) {
      return hit.entry->value;  // a value that is overridden need not be valid
    }
  }

  /// Whether a value, `depth` keys from the root, hides what lower files have there.
  [[nodiscard]] bool replaces(const Node& value, std::size_t depth) const {
    switch (strategy_.method) {
      case Method::first:
        return true;
      case Method::deep:
        return !is_hash(value) && !is_nil(value) && !(is_array(value) && path_[depth].index);
      default:
        return depth > 1;
    }
  }

  [[nodiscard]] Action action(const Node& value, std::size_t depth) const {
    if (strategy_.method == Method::unique && depth == 1) return Action::prepend;
    if (strategy_.method == Method::hash && depth == 1) return Action::merge;
    if (strategy_.method != Method::deep) return Action::set;
    if (!value.is_list()) return value.is_mapping() ? Action::merge : Action::set;
    if (strategy_.overwrite_arrays) return Action::set;
    return strategy_.merge_hash_arrays && value.size != 0 && value.items()[0]->is_mapping() ? Action::merge
                                                                                            : Action::append;
  }

  void add_step(Step step, const Node& value, std::size_t depth) {
    const bool is_deep = strategy_.method == Method::deep;
    // A deep merge passes over a null.
    if (is_deep && is_nil(value) && below_ != nullptr && !is_falsy(*below_)) return;
    const bool meets = below_ != nullptr && (!is_deep || below_->kind == value.kind);
    below_ = files_.back().value = &value;
    if (meets) step.action = action(value, depth);
    if (meets && strategy_.knockout && step.value->is_list()) return add_with_knockouts(step, value);
    steps.push_back(step);
  }

  /// A knockout is spent on the next value down: a file's, or all that a level or a module has merged.
  [[nodiscard]] std::vector<const Node*> lists_in_reach() const {
    const File& own = files_.back();
    const File& next = files_.end()[-2];
    std::vector<const Node*> lists;
    for (auto file = files_.rbegin() + 1; file != files_.rend(); ++file) {
      const bool is_with_next =
          file->provider == next.provider &&
          (next.provider != own.provider || (file->level == next.level && next.level != own.level));
      if (&*file != &next && !is_with_next) break;
      if (file->value != nullptr && file->value->is_list()) lists.push_back(file->value);
    }
    return lists;
  }

  void add_with_knockouts(Step step, const Node& value) {
    const Knockout& knockout = *strategy_.knockout;
    const auto is_marked = [&](const Node* item) { return knockout.marks(*item); };
    if (std::ranges::none_of(step.value->items(), is_marked)) return steps.push_back(step);
    std::unordered_set<std::string_view> strings;
    bool has_items = false;
    for (const Node* list : lists_in_reach()) {
      has_items = has_items || list->size > 0;
      for (const Node* item : list->items()) {
        if (is_string(*item)) strings.insert(item->text());
      }
    }
    Items hitting;
    Items idle;
    Items others;
    const bool is_aligned = value.is_list() && value.size == step.value->size && !strategy_.reversed;
    for (std::size_t at = 0; at < step.value->size; ++at) {
      const Node* item = step.value->items()[at];
      const bool hits =
          is_marked(item) && (!is_aligned || knockout.hits(*value.items()[at], strings, has_items));
      (hits ? hitting : is_marked(item) ? idle : others).push_back(item);
    }
    for (const Items* knockouts : {&hitting, &idle}) {
      if (knockouts->empty()) continue;
      steps.push_back({.origin = step.origin,
                       .action = Action::omit,
                       .value = make_list(arena_, *knockouts, step.origin),
                       .layer = step.layer,
                       .parent = step.parent,
                       .did_nothing = knockouts == &idle});
    }
    step.value = make_list(arena_, others, step.origin);
    if (!others.empty()) steps.push_back(step);
  }

  /// One that has the top-level key.
  struct File {
    const Provider* provider;
    std::size_t level;
    const Node* value = nullptr;  ///< at the path
  };

  std::vector<File> files_;
  Lookup& lookup_;
  Arena& arena_;
  const KeyPath& path_;
  Strategy strategy_;
  const Node* below_ = nullptr;  ///< the last value at the path, unless a parent has since been replaced
};

}  // namespace

std::vector<Step> trace_lookup(Lookup& lookup, Arena& arena, const KeyPath& key) {
  const std::vector<NamedProvider> providers = all_providers(lookup);
  std::vector<Step> steps;
  if (key.empty()) {
    for (const auto& [provider, module] : providers) {
      for (auto file = provider->files.rbegin(); file != provider->files.rend(); ++file) {
        const Node* root = file->data->root;
        steps.push_back({root->origin, steps.empty() ? Action::set : Action::merge, root, steps.size()});
      }
    }
    return steps;
  }
  if (key.front().index || key.front().key == options_name) return steps;

  const Node& top = *make_key(arena, key.front().key);
  const Lookup::ModuleData* data = lookup.module_data(module_of(top.text()));
  const bool falls_back = data != nullptr && data->hierarchy.find(top) == nullptr &&
                          lookup.environment_data().find(top) == nullptr;
  Tracer tracer(lookup, arena, key, falls_back ? lookup.default_strategy(top, *data) : lookup.strategy(top));
  std::size_t layers = 0;
  for (const auto& [provider, module] : providers) {
    layers += provider->files.size();
    if (!module.empty() && (data == nullptr || provider != (falls_back ? &data->defaults : &data->hierarchy)))
      continue;
    std::vector<const Provider::Hit*> hits;
    for (const Provider::Hit* hit = provider->find(top); hit != nullptr; hit = hit->next) hits.push_back(hit);
    for (auto hit = hits.rbegin(); hit != hits.rend(); ++hit)
      tracer.add(**hit, layers - 1 - (*hit)->file, *provider);
  }
  return std::move(tracer.steps);
}

}  // namespace lamina::hiera
