#pragma once

#include <vector>

#include "hiera/lookup.hpp"

/// A host's data as the reports want it: files as layers, lowest first.
namespace lamina::hiera {

struct NamedProvider {
  const Provider* provider;
  std::string_view module;  ///< empty for the environment
};

/// Each module's defaults and hierarchy, and then the environment's.
std::vector<NamedProvider> all_providers(Lookup& lookup);

/// The top-level keys that the host has, each once.
std::vector<const Node*> all_keys(std::span<const NamedProvider> providers);

Selection select_layers(const Environment& environment, const Host& host);

}  // namespace lamina::hiera
