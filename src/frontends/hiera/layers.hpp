#pragma once

#include <optional>
#include <vector>

#include "frontends/hiera/lookup.hpp"
#include "frontends/hiera/other_uses.hpp"

/// A host's data as the reports want it: files as layers, lowest first.
namespace lamina::hiera {

/// Work on a host stops after this many of its keys have failed, since each failure can be slow.
inline constexpr std::size_t most_faults = 20;

struct NamedProvider {
  const Provider* provider;
  std::string_view module;  ///< empty for the environment
};

/// Each module's defaults and hierarchy, and then the environment's.
std::vector<NamedProvider> all_providers(Lookup& lookup);

/// The host's configuration. After `most_faults`, other keys are not looked at.
const Node* look_up_all(Lookup& lookup, Arena& arena, std::span<const NamedProvider> providers);

/// The top-level keys that the host has, each once.
std::vector<const Node*> all_keys(std::span<const NamedProvider> providers);

/// What choosing a host's layers has found out besides.
struct HostState final : Selection::State {
  const Node* result = nullptr;  ///< null if the host fails, or may
  /// Of the environment's hierarchy, highest first.
  std::vector<Provider::File> files;
  std::vector<Provider::Gap> gaps;
  std::optional<Lookup> lookup;  ///< for histories, once one is asked for
};

/// The host's files, what is secret in them, and the facts that they ask for.
Selection select_layers(const Environment& environment, const OtherUses& other_uses, const Host& host);

}  // namespace lamina::hiera
