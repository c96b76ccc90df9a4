#include "frontends/hiera/hiera.hpp"

#include <set>

#include "frontends/hiera/layers.hpp"
#include "frontends/hiera/level_patterns.hpp"
#include "frontends/hiera/trace.hpp"

namespace lamina {
namespace hiera {
namespace {

/// `--merge` and its companions, as `lookup_options` would have them.
std::optional<Strategy> strategy_from_options(const HieraOptions& options, Arena& arena,
                                              const Environment& environment) {
  if (options.merge != "deep" &&
      (options.knockout_prefix || options.merge_hash_arrays || options.sort_merged_arrays)) {
    fail("--knock-out-prefix, --merge-hash-arrays and --sort-merged-arrays need `--merge deep`");
  }
  if (!options.merge) return std::nullopt;
  Draft merge(arena, Kind::mapping);
  merge.add(make_key(arena, "strategy"), make_string(arena, *options.merge));
  if (options.knockout_prefix)
    merge.add(make_key(arena, "knockout_prefix"), make_string(arena, *options.knockout_prefix));
  Strategy strategy = read_strategy(merge.seal(), environment);
  strategy.merge_hash_arrays = options.merge_hash_arrays;
  strategy.sort_merged_arrays = options.sort_merged_arrays;
  return strategy;
}

/// The faults of a host's keys, each once.
class Faults {
 public:
  void add(const std::vector<Diagnostic>& diagnostics) {
    for (const Diagnostic& diagnostic : diagnostics) {
      if (seen_.insert(identity(diagnostic)).second) all_.push_back(diagnostic);
    }
    if (++count_ == most_faults) raise();
  }
  void raise() {
    if (!all_.empty()) throw Failure(std::move(all_));
  }

 private:
  std::vector<Diagnostic> all_;
  std::set<std::string> seen_;
  std::size_t count_ = 0;
};

class HieraProject : public ProjectModel {
 public:
  HieraProject(const Loader& loader, const FileName& file, const HieraOptions& options)
      : environment_(loader, file, options), merge_(strategy_from_options(options, arena_, environment_)) {}

  [[nodiscard]] Tree render(const Host& host) const override {
    const auto arena = std::make_shared<Arena>();
    Lookup lookup(environment_, host, *arena, merge());
    lookup.check();
    const std::vector<NamedProvider> providers = all_providers(lookup);
    Faults faults;
    for (const NamedProvider& named : providers) {
      if (!named.provider->errors.empty()) faults.add(named.provider->errors);
    }
    faults.raise();

    const std::vector<const Node*> keys = all_keys(providers);
    Draft result(*arena, Kind::mapping, {}, keys.size());
    std::size_t values = 1;
    std::size_t bytes = 0;
    for (const Node* key : keys) {
      const Node* value = nullptr;
      try {
        value = lookup.find(*key);
      } catch (const Failure& failure) {
        faults.add(failure.diagnostics);
        if (lookup.is_past_limits()) break;
      }
      if (value == nullptr) continue;
      result.add(key, value);
      values += value->values;
      bytes += key->size + value->bytes;
      check_limits(values, bytes, value->depth + 1U, value->origin);
    }
    faults.raise();
    return {result.seal(), arena};
  }

  [[nodiscard]] Tree render_key(const Host& host, const KeyPath& key) const override {
    if (key.empty()) return render(host);
    const auto arena = std::make_shared<Arena>();
    Lookup lookup(environment_, host, *arena, merge());
    lookup.check();
    Draft result(*arena, Kind::mapping);
    const Node* top = make_key(*arena, key.front().key);
    if (const Node* value = lookup.find(*top)) {
      result.add(top, value);
      // Reports follow aliases through these to find what is secret.
      for (const Entry& entry : lookup.keys_found()) {
        if (result.find(*entry.key) == nullptr) result.add(entry.key, entry.value);
      }
    } else {
      // The other keys' names, for a suggestion.
      const Node* blank = make_scalar(*arena, Kind::null, "null");
      for (const Node* other : all_keys(all_providers(lookup))) {
        if (other->text() != top->text()) result.add(other, blank);
      }
    }
    return {result.seal(), arena};
  }

  [[nodiscard]] Selection select(const Host& host) const override {
    return select_layers(environment_, host);
  }

  [[nodiscard]] std::vector<Step> history(const Host& host, const Selection& selection,
                                          const KeyPath& key) const override {
    // lint asks about many keys of one selection, and opening a Lookup goes through all the host's keys.
    if (selection.history_state == nullptr) {
      const auto lookup = std::make_shared<Lookup>(environment_, host, *selection.arena, merge());
      selection.arena->keep(lookup);
      selection.history_state = lookup.get();
    }
    return trace_lookup(*static_cast<Lookup*>(selection.history_state), *selection.arena, key);
  }

  [[nodiscard]] std::vector<std::string> patterns() const override { return level_patterns(environment_); }

  [[nodiscard]] Dialect dialect() const override { return Dialect::puppet; }

 private:
  [[nodiscard]] const Strategy* merge() const { return merge_ ? &*merge_ : nullptr; }

  Environment environment_;
  Arena arena_;
  std::optional<Strategy> merge_;
};

}  // namespace
}  // namespace hiera

std::unique_ptr<ProjectModel> open_hiera(const Loader& loader, const FileName& file,
                                      const HieraOptions& options) {
  return std::make_unique<hiera::HieraProject>(loader, file, options);
}

}  // namespace lamina
