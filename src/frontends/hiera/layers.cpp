#include "frontends/hiera/layers.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_set>

#include "frontends/hiera/convert.hpp"
#include "frontends/hiera/syntax.hpp"

namespace lamina::hiera {
namespace {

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

/// The keys that any of a host's files marks `Sensitive`, even if another overrides that or the host fails.
class SensitiveKeys {
 public:
  SensitiveKeys(Lookup& lookup, Arena& arena) : lookup_(lookup), arena_(arena) {}

  bool contains(const Node& key) {
    if (faults_ == most_faults) return true;
    const auto marks = [&](const Provider& provider) {
      return rules(provider).find(key, "convert_to") != nullptr;
    };
    try {
      const Lookup::ModuleData* module = lookup_.module_data(module_of(key.text()));
      return marks(lookup_.environment_data()) ||
             (module != nullptr && (marks(module->hierarchy) || marks(module->defaults)));
    } catch (const Failure&) {
      ++faults_;
      return true;  // a pattern that cannot be used might have matched
    }
  }

 private:
  const LookupOptions& rules(const Provider& provider) {
    if (const auto known = rules_.find(&provider); known != rules_.end()) return known->second;
    Draft marked(arena_, Kind::mapping);
    for (const Node* written : lookup_.written_options(provider)) {
      if (!written->is_mapping()) continue;
      for (const auto& [key, rule] : written->entries()) {
        const Node* convert_to = rule->find("convert_to");
        if (key->kind == Kind::string && convert_to != nullptr && is_sensitive_conversion(*convert_to))
          marked.set(key, rule);
      }
    }
    return rules_.try_emplace(&provider, lookup_.environment(), budget_, marked.seal(), "").first->second;
  }

  Lookup& lookup_;
  Arena& arena_;
  std::map<const Provider*, LookupOptions> rules_;
  Budget budget_;
  std::size_t faults_ = 0;
};

/// Without facts most paths are skipped, so only those at which some file has a key are shown for it.
Selection::Skipped for_reports(const Provider::Skipped& skipped, const OtherUses& other_uses) {
  Selection::Skipped shown{skipped.name, skipped.reason};
  if (skipped.gap) {
    shown.may_set = [&other_uses, gap = *skipped.gap](std::string_view key) {
      return other_uses.may_set(gap, key);
    };
  }
  return shown;
}

/// A host that fails for some keys may still be asked for the others.
void ask_for_sound_keys(Lookup& lookup, std::span<const Node* const> keys) {
  std::size_t faults = 0;
  for (const Node* key : keys) {
    if (faults == most_faults || lookup.is_past_limits()) break;
    try {
      lookup.find(*key);
    } catch (const Failure&) {
      ++faults;  // it is reported if this key is rendered
    }
  }
}

}  // namespace

std::vector<NamedProvider> all_providers(Lookup& lookup) {
  std::vector<NamedProvider> providers;
  for (const auto& [name, module] : lookup.environment().modules()) {
    const Lookup::ModuleData& data = *lookup.module_data(name);
    providers.push_back({&data.defaults, name});
    providers.push_back({&data.hierarchy, name});
  }
  providers.push_back({&lookup.environment_data(), {}});
  return providers;
}

std::vector<const Node*> all_keys(std::span<const NamedProvider> providers) {
  std::vector<const Node*> keys;
  std::unordered_set<std::string_view> of_modules;
  for (const auto& [provider, module] : providers) {
    for (const auto& [key, unused] : provider->keys.rows()) {
      const bool is_new = module.empty()
                              ? !of_modules.contains(key->text())
                              : module_of(key->text()) == module && of_modules.insert(key->text()).second;
      if (is_new) keys.push_back(key);
    }
  }
  return keys;
}

const Node* look_up_all(Lookup& lookup, Arena& arena, std::span<const NamedProvider> providers) {
  Faults faults;
  for (const NamedProvider& named : providers) {
    if (!named.provider->errors.empty()) faults.add(named.provider->errors);
  }
  faults.raise();

  const std::vector<const Node*> keys = all_keys(providers);
  Draft result(arena, Kind::mapping, {}, keys.size());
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
  return result.seal();
}

Selection select_layers(const Environment& environment, const OtherUses& other_uses, const Host& host) {
  Selection selection;
  selection.files = environment.documents();
  Lookup lookup(environment, host, *selection.arena, nullptr, &selection.questions);
  const std::vector<NamedProvider> providers = all_providers(lookup);
  for (const auto& [provider, module] : providers) {
    for (auto file = provider->files.rbegin(); file != provider->files.rend(); ++file) {
      selection.layers.push_back(
          {.operand = {file->data->root, Rules::base},
           .file = file->data->document,
           .reason = describe_level(provider->levels[file->level], module) + " names it",
           .is_converted = true});
      selection.files.push_back(file->data->document);
    }
    for (auto skipped = provider->skipped.rbegin(); skipped != provider->skipped.rend(); ++skipped)
      selection.skipped.push_back(for_reports(*skipped, other_uses));
    selection.errors.insert(selection.errors.end(), provider->errors.begin(), provider->errors.end());
  }
  const std::vector<const Node*> keys = all_keys(providers);
  SensitiveKeys sensitive(lookup, *selection.arena);
  for (const Node* key : keys) {
    if (sensitive.contains(*key)) selection.secret_keys.push_back(key->text());
  }
  const auto state = std::make_shared<HostState>();
  try {
    lookup.check();
    state->result = look_up_all(lookup, *selection.arena, providers);  // values ask for facts too
  } catch (const Failure&) {
    ask_for_sound_keys(lookup, keys);
  }
  const Provider& own = lookup.environment_data();
  for (const auto& [near_path, finding] : own.misses) {
    const auto is_near = [&path = near_path](const DocumentPtr& file) { return file->source->path == path; };
    if (std::ranges::none_of(selection.files, is_near)) selection.findings.push_back(finding);
  }
  state->files = own.files;
  state->gaps = own.gaps;
  selection.state = state;
  selection.interpolated_keys = lookup.interpolator().keys();
  return selection;
}

}  // namespace lamina::hiera
