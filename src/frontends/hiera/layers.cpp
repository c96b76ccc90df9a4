#include "frontends/hiera/layers.hpp"

#include <map>
#include <unordered_set>

#include "frontends/hiera/convert.hpp"
#include "frontends/hiera/syntax.hpp"

namespace lamina::hiera {
namespace {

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
    return rules_.try_emplace(&provider, lookup_.environment(), marked.seal(), "").first->second;
  }

  Lookup& lookup_;
  Arena& arena_;
  std::map<const Provider*, LookupOptions> rules_;
  std::size_t faults_ = 0;
};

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

Selection select_layers(const Environment& environment, const Host& host) {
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
    selection.skipped.insert(selection.skipped.end(), provider->skipped.rbegin(), provider->skipped.rend());
    selection.errors.insert(selection.errors.end(), provider->errors.begin(), provider->errors.end());
  }
  const std::vector<const Node*> keys = all_keys(providers);
  SensitiveKeys sensitive(lookup, *selection.arena);
  for (const Node* key : keys) {
    if (sensitive.contains(*key)) selection.secret_keys.push_back(key->text());
  }
  std::size_t faults = 0;
  for (const Node* key : keys) {
    if (faults == most_faults || lookup.is_past_limits()) break;
    try {
      lookup.find(*key);  // values ask for facts too
    } catch (const Failure&) {
      ++faults;  // it is reported if this key is rendered
    }
  }
  selection.interpolated_keys = lookup.interpolator().keys();
  return selection;
}

}  // namespace lamina::hiera
