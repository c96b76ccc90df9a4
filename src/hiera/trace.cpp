#include <algorithm>

#include "hiera/layers.hpp"
#include "hiera/ruby.hpp"

namespace lamina::hiera {
namespace {

using Method = Strategy::Method;

/// Follows one key path through the files that have its top-level key, lowest first.
class Tracer {
 public:
  Tracer(Lookup& lookup, Arena& arena, const KeyPath& path, Strategy strategy)
      : lookup_(lookup), arena_(arena), path_(path), strategy_(std::move(strategy)) {}

  void add(const Provider::Hit& hit, std::size_t layer) {
    layer_ = layer;
    const Node* value = hit.entry->value;
    if (path_.size() > 1 && find_path(*value, std::span(path_).subspan(1)) == nullptr)
      value = interpolated(hit);

    // Go down the path for as long as this file has it, and note where it first replaces what is below.
    Origin origin = hit.entry->key->origin;
    std::optional<Step> replaced;
    for (std::size_t depth = 1; depth < path_.size(); ++depth) {
      if (!replaced && replaces(*value, depth)) replaced = Step{origin, Action::set, value, layer, {}, depth};
      if (!replaced && value->is_list() && !strategy_.merge_hash_arrays) {
        // Merging moves items, so an index does not say which file's item is meant.
        return steps.push_back({origin, action(*value, depth), value, layer, {}, depth});
      }
      const Node* child = find_step(*value, path_[depth]);
      if (child == nullptr) {
        if (replaced && std::exchange(below_, nullptr) != nullptr) steps.push_back(*replaced);
        return;
      }
      origin = value->is_mapping() ? find_entry(*value, path_[depth].key)->key->origin : child->origin;
      value = child;
    }
    if (replaced) below_ = nullptr;
    add_step(*value, origin);
  }

  std::vector<Step> steps;

 private:
  /// For a path that leads through an alias or an interpolated key.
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

  void add_step(const Node& value, const Origin& origin) {
    const bool is_deep = strategy_.method == Method::deep;
    // A deep merge passes over a null.
    if (is_deep && value.is_null() && below_ != nullptr && !is_falsy(*below_)) return;
    const bool meets =
        below_ != nullptr && (!is_deep || below_->kind == value.kind || value.kind == Kind::string);
    below_ = &value;
    const Node* added = meets && is_deep && value.is_list() ? add_knockouts(value, origin) : &value;
    if (added != nullptr)
      steps.push_back({origin, meets ? action(value, path_.size()) : Action::set, added, layer_});
  }

  /// Gives the list's other items, or null if it has only knockouts.
  const Node* add_knockouts(const Node& list, const Origin& origin) {
    if (!strategy_.knockout) return &list;
    std::vector<const Node*> knockouts;
    std::vector<const Node*> others;
    for (const Node* item : list.items()) {
      (is_string(*item) && strategy_.knockout->matches(item->text(), origin) ? knockouts : others)
          .push_back(item);
    }
    if (knockouts.empty()) return &list;
    steps.push_back({origin, Action::omit, make_list(arena_, knockouts, origin), layer_});
    return others.empty() ? nullptr : make_list(arena_, others, origin);
  }

  Lookup& lookup_;
  Arena& arena_;
  const KeyPath& path_;
  Strategy strategy_;
  std::size_t layer_ = 0;
  const Node* below_ = nullptr;  ///< the last value at the path, unless a parent has since been replaced
};

}  // namespace

std::vector<Step> trace_lookup(const Environment& environment, Lookup& lookup, Arena& arena,
                               const KeyPath& key) {
  const std::vector<NamedProvider> providers = all_providers(environment, lookup);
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
  if (key.front().index || key.front().key == "lookup_options") return steps;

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
    for (auto hit = hits.rbegin(); hit != hits.rend(); ++hit) tracer.add(**hit, layers - 1 - (*hit)->file);
  }
  return std::move(tracer.steps);
}

}  // namespace lamina::hiera
