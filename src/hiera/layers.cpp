#include "hiera/layers.hpp"

#include <unordered_set>

namespace lamina::hiera {

std::vector<NamedProvider> all_providers(const Environment& environment, Lookup& lookup) {
  std::vector<NamedProvider> providers;
  for (const auto& [name, module] : environment.modules()) {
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
    for (const auto& [key, unused] : provider->keys->entries()) {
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
  const std::vector<NamedProvider> providers = all_providers(environment, lookup);
  for (const auto& [provider, module] : providers) {
    for (auto file = provider->files.rbegin(); file != provider->files.rend(); ++file) {
      selection.layers.push_back(
          {.operand = {file->data->root, Rules::base},
           .file = file->data->document,
           .reason = describe_level(provider->levels[file->level], module) + " names it"});
      selection.files.push_back(file->data->document);
    }
    selection.skipped.insert(selection.skipped.end(), provider->skipped.rbegin(), provider->skipped.rend());
    selection.errors.insert(selection.errors.end(), provider->errors.begin(), provider->errors.end());
  }
  for (const Node* key : all_keys(providers)) {
    if (lookup.may_be_sensitive(*key)) selection.secret_keys.push_back(key->text());
    if (!lookup.environment_data().errors.empty()) continue;
    try {
      lookup.find(*key);  // values ask for facts too
    } catch (const Failure&) {
      continue;  // it is reported if this key is rendered
    }
  }
  return selection;
}

}  // namespace lamina::hiera
