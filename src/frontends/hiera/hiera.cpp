#include "frontends/hiera/hiera.hpp"

#include <atomic>

#include "frontends/hiera/audit.hpp"
#include "frontends/hiera/hierarchy_findings.hpp"
#include "frontends/hiera/layers.hpp"
#include "frontends/hiera/level_paths.hpp"
#include "frontends/hiera/lookup_options.hpp"
#include "frontends/hiera/saved_facts.hpp"
#include "frontends/hiera/syntax.hpp"
#include "frontends/hiera/trace.hpp"
#include "frontends/hiera/variables.hpp"
#include "read/equality.hpp"
#include "value/format.hpp"
#include "write/printable.hpp"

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

constexpr Syntax puppet_syntax{.dialect = Dialect::puppet, .foreign_tags = true};

/// The `convert_to` that these `lookup_options` give a key. Any of them may be null.
const Node* conversion_in(const Node* options, const Node& key) {
  const Node* rule = options != nullptr && options->is_mapping() ? options->find(key) : nullptr;
  return rule != nullptr && rule->is_mapping() ? rule->find("convert_to") : nullptr;
}

class HieraProject final : public ProjectModel {
 public:
  HieraProject(const Opening& opening, const FileName& file, const HieraOptions& options)
      : loader_(opening.loader),
        environment_(opening.loader, file, options),
        merge_(strategy_from_options(options, arena_, environment_)),
        is_fleet_report_(opening.inputs.all_by_default) {}

  [[nodiscard]] Tree render(const Host& host) const override {
    tell_of_absent_modules();
    const auto arena = std::make_shared<Arena>();
    Lookup lookup(environment_, host, *arena, merge());
    lookup.check();
    return {look_up_all(lookup, *arena, all_providers(lookup)), arena};
  }

  [[nodiscard]] Tree render_selected(const Host& host, const Selection& selection) const override {
    const Node* result = state_of(selection).result;
    if (result == nullptr || merge_) return render(host);
    if (is_fleet_report_) tell_of_absent_modules();
    return {result, selection.arena};
  }

  [[nodiscard]] Tree render_key(const Host& host, const KeyPath& key) const override {
    if (key.empty()) return render(host);
    const auto arena = std::make_shared<Arena>();
    Lookup lookup(environment_, host, *arena, merge());
    lookup.check();
    Draft result(*arena, Kind::mapping);
    const Node* top = make_key(*arena, key.front().key);
    const Node* value = lookup.find(*top);
    if (is_fleet_report_) tell_of_absent_modules();
    tell_if_absent(*top);
    for (const Entry& asked : lookup.keys_asked()) tell_if_absent(*asked.key);
    if (value != nullptr) {
      result.add(top, value);
      // Reports follow aliases through these to find what is secret.
      for (const Entry& entry : lookup.keys_asked()) {
        if (entry.value != nullptr && result.find(*entry.key) == nullptr) result.add(entry.key, entry.value);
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

  [[nodiscard]] bool needs_facts(const Node& text) const override {
    return text.text().find("%{") != std::string_view::npos;
  }

  [[nodiscard]] std::optional<Reference> reads(const Node& placeholder) const override {
    std::string_view text = placeholder.text();
    const FunctionCall call = parse_call(take_piece(text).expression.value_or(""));
    if (call.function == "literal" || call.argument.empty()) return std::nullopt;
    Reference read{split_key(call.argument.substr(call.argument.starts_with("::") ? 2 : 0), {}),
                   call.function == "scope"};
    if (read.is_fact && read.path.size() > 1 && read.path.front().key == "facts")
      read.path.erase(read.path.begin());
    return read;
  }

  [[nodiscard]] Selection select(const Host& host) const override {
    return select_layers(environment_, other_uses_, host);
  }

  [[nodiscard]] std::vector<Step> history(const Host& host, const Selection& selection,
                                          const KeyPath& key) const override {
    // lint asks about many keys of one selection, and opening a Lookup goes through all the host's keys.
    std::optional<Lookup>& lookup = state_of(selection).lookup;
    if (!lookup) lookup.emplace(environment_, host, *selection.arena, merge());
    return trace_lookup(*lookup, *selection.arena, key);
  }

  void audit(const Host& host, const Selection& selection, MergeAudit& audit) const override {
    const Tree result = render_selected(host, selection);
    audit_lookups({*this, host, selection, state_of(selection), *result.root, environment_, other_uses_},
                  audit);
  }

  [[nodiscard]] FactsFormat facts_format() const override {
    return {.syntax = puppet_syntax,
            .unwrap = unwrap_saved_facts,
            .sets_id = false,
            .may_be_empty = false,
            .name_field = "certname",
            .usual_folder = "facts"};
  }

  [[nodiscard]] bool is_vendored(const std::string& path) const override {
    const std::string_view folder = folder_of(path);
    return module_folders_.get(folder, [&] { return is_in_module(folder, environment_.workspace()); });
  }

  [[nodiscard]] std::optional<std::vector<LevelPath>> levels() const override {
    return level_paths(environment_);
  }

  [[nodiscard]] DocumentPtr read_unloaded(const FileName& file) const override {
    const DataFilePtr data =
        read_data_file(loader_, file, file.name.ends_with(".json") ? Backend::json : Backend::yaml,
                       environment_.is_strict(), {}, Arena::Use::once);
    if (data == nullptr) return nullptr;
    data->check();
    return data->document;
  }

  [[nodiscard]] std::vector<Diagnostic> findings(const HostSource& /*hosts*/) const override {
    return lint_hierarchy(environment_);
  }

  [[nodiscard]] Dialect dialect() const override { return Dialect::puppet; }

  [[nodiscard]] std::vector<Rulebook> rulebooks() const override {
    std::vector<Rulebook> books{{environment_.config().file->document}};
    for (const auto& [name, module] : environment_.modules()) {
      if (module.config.file != nullptr) books.push_back({module.config.file->document});
    }
    return books;
  }

  [[nodiscard]] bool has_side_effects() const override { return true; }

  [[nodiscard]] std::vector<SideEffect> side_effects(const std::string& key, const Node* before,
                                                     const Node* after) const override {
    std::vector<SideEffect> effects;
    if (key != options_name) {
      if (other_uses_.may_merge(key))
        effects.push_back({key, "a manifest looks these up with its own merge, and may see a change"});
      return effects;
    }
    for (const auto& [own, other] : {std::pair(before, after), std::pair(after, before)}) {
      if (own == nullptr || !own->is_mapping()) continue;
      for (const Entry& rule : own->entries()) {
        const Node* type = conversion_in(own, *rule.key);
        const Node* opposite = conversion_in(other, *rule.key);
        if (type != nullptr && (opposite == nullptr || !equivalent(*type, *opposite)))
          effects.push_back({std::string(rule.key->text()), "`convert_to` changes for these"});
      }
    }
    return effects;
  }

 private:
  [[nodiscard]] const Strategy* merge() const { return merge_ ? &*merge_ : nullptr; }

  static HostState& state_of(const Selection& selection) { return static_cast<HostState&>(*selection.state); }

  void tell_of_absent_modules() const {
    const auto& absent = environment_.absent_modules();
    if (absent.empty() || has_told_ || has_told_.exchange(true)) return;
    tell_of_absence(
        format("the Puppetfile has {} not installed ({})",
               absent.size() == 1 ? "a module that is" : format("{} modules that are", absent.size()),
               list_hosts({absent.begin(), absent.end()}, 2)));
  }

  void tell_if_absent(const Node& key) const {
    const std::string_view module = module_of(key.text());
    if (!is_fleet_report_ && environment_.absent_modules().contains(module))
      tell_of_absence(format("the Puppetfile's module {} is not installed, so its data is missing", module));
  }

  void tell_of_absence(std::string title) const {
    environment_.workspace().warnings().add(
        {.title = std::move(title), .hint = "run `r10k puppetfile install`", .severity = Severity::notice});
  }

  const Loader& loader_;
  Environment environment_;
  Arena arena_;
  std::optional<Strategy> merge_;
  bool is_fleet_report_;
  mutable std::atomic<bool> has_told_ = false;
  OtherUses other_uses_{environment_};
  mutable Memo<bool> module_folders_;
};

using Shape = FrontEndOption::Shape;
constexpr FrontEndOption::Scope one_key = FrontEndOption::Scope::one_key;

constexpr auto hiera_options = std::to_array<FrontEndOption>({
    {"environment", "--environment", "NAME", Shape::text, "Puppet's (default: production), or Salt's (base)"},
    {"puppet", "--puppet", "VERSION", Shape::text, "Puppet's major version (default: 8)", "7|8"},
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
                             .is_strict = given.text("puppet") != "7",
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
  return std::make_unique<HieraProject>(opening, file, options);
}

}  // namespace

constinit const FrontEnd front_end{.name = "puppet",
                                   .markers = hiera_markers,
                                   .options = hiera_options,
                                   .lint_rules = lint_rules,
                                   .plain_files = hiera_markers,
                                   .claims = is_hiera_file,
                                   .open = open_hiera};

}  // namespace lamina::hiera
