#include "frontends/hiera/hiera.hpp"

#include <set>

#include "frontends/hiera/audit.hpp"
#include "frontends/hiera/layers.hpp"
#include "frontends/hiera/level_patterns.hpp"
#include "frontends/hiera/trace.hpp"
#include "value/format.hpp"

namespace lamina::hiera {
namespace {

/// `--merge` and its companions, as `lookup_options` would have them.
std::optional<Strategy> strategy_from_options(const HieraOptions& options, Arena& arena,
                                              const Environment& environment) {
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

struct OpenLookup final : Selection::State {
  OpenLookup(const Environment& environment, const Host& host, Arena& arena, const Strategy* merge)
      : lookup(environment, host, arena, merge) {}
  Lookup lookup;
};

constexpr Syntax puppet_syntax{.dialect = Dialect::puppet, .foreign_tags = true};

/// Puppet saves facts as `{name, values}`.
const Node& unwrap_puppet_facts(const Node& written, bool /*is_whole_file*/) {
  const Node* inner = written.find("name") != nullptr ? written.find("values") : nullptr;
  return inner != nullptr && inner->is_mapping() ? *inner : written;
}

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
    if (selection.state == nullptr)
      selection.state = std::make_shared<OpenLookup>(environment_, host, *selection.arena, merge());
    return trace_lookup(static_cast<OpenLookup&>(*selection.state).lookup, *selection.arena, key);
  }

  void audit(const Host& host, const Selection& selection, MergeAudit& audit) const override {
    const Tree result = render(host);
    audit_lookups({*this, host, selection, *result.root}, audit);
  }

  [[nodiscard]] FactsFormat facts_format() const override {
    return {
        .syntax = puppet_syntax, .unwrap = unwrap_puppet_facts, .sets_id = false, .usual_folder = "facts"};
  }

  [[nodiscard]] bool is_vendored(const std::string& path) const override {
    const std::string_view folder = folder_of(path);
    return module_folders_.get(folder, [&] { return is_in_module(folder, environment_.workspace()); });
  }

  [[nodiscard]] std::vector<std::string> patterns() const override { return level_patterns(environment_); }

  [[nodiscard]] Dialect dialect() const override { return Dialect::puppet; }

 private:
  [[nodiscard]] const Strategy* merge() const { return merge_ ? &*merge_ : nullptr; }

  Environment environment_;
  Arena arena_;
  std::optional<Strategy> merge_;
  mutable Memo<bool> module_folders_;
};

using Shape = FrontEndOption::Shape;
constexpr FrontEndOption::Scope one_key = FrontEndOption::Scope::one_key;

constexpr auto hiera_options = std::to_array<FrontEndOption>({
    {"environment", "--environment", "NAME", Shape::text, "Puppet's (default: production), or Salt's (base)"},
    {"skip_levels", "--skip-level", "NAME", Shape::texts, "Go on without a level of the hierarchy"},
    {"merge", "--merge", "STRATEGY", Shape::text, "first, unique, hash or deep", "first|unique|hash|deep",
     one_key},
    {"knock_out_prefix", "--knock-out-prefix", "TEXT", Shape::text,
     "With --merge deep: marks a value to remove", "", one_key},
    {"merge_hash_arrays", "--merge-hash-arrays", "", Shape::flag,
     "With --merge deep: merge hashes by position", "", one_key},
    {"sort_merged_arrays", "--sort-merged-arrays", "", Shape::flag, "With --merge deep: sort merged arrays",
     "", one_key},
});

constexpr auto hiera_markers = std::to_array<std::string_view>({"hiera.yaml"});

bool is_hiera_file(const Loader& loader, const FileName& file) {
  const DocumentPtr document = loader.require(file, puppet_syntax, {});
  const auto has = [&](std::string_view key) { return document->root->find(key) != nullptr; };
  return !has("layers") && (has("version") || has("hierarchy") || has(":hierarchy"));
}

std::unique_ptr<ProjectModel> open_hiera(const Opening& opening) {
  const OptionValues& given = opening.options;
  const HieraOptions options{.environment = given.text("environment"),
                             .skipped_levels = given.texts("skip_levels"),
                             .may_lack_skipped = opening.inputs.side != Inputs::Side::only,
                             .merge = given.text("merge"),
                             .knockout_prefix = given.text("knock_out_prefix"),
                             .merge_hash_arrays = given.flag("merge_hash_arrays"),
                             .sort_merged_arrays = given.flag("sort_merged_arrays")};
  for (const FrontEndOption& option : hiera_options) {
    if (option.scope == one_key && option.key != "merge" && given.flag(option.key) && options.merge != "deep")
      fail(format("`{}` needs `--merge deep`", option.flag));
  }
  const FileName file = opening.marker.value_or(opening.loader.workspace().locate(hiera_markers.front()));
  return std::make_unique<HieraProject>(opening.loader, file, options);
}

}  // namespace

constinit const FrontEnd front_end{.name = "puppet",
                                   .markers = hiera_markers,
                                   .options = hiera_options,
                                   .claims = is_hiera_file,
                                   .open = open_hiera};

}  // namespace lamina::hiera
