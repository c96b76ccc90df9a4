#pragma once

#include <string>
#include <vector>

#include "model/layer_rules.hpp"
#include "model/layered.hpp"

namespace lamina {

struct LayerPath {
  std::string path;    ///< a glob, if the rule's path is one
  std::string reason;  ///< only if the chooser explains
};

/// A rule's path for one host: none if a condition or a fact skips the layer, and several for a list fact.
std::vector<LayerPath> paths_for_host(const LayerRule& rule, Chooser& chooser, Dialect dialect);

/// A glob that fits the rule's path for any host.
std::string pattern_of(const LayerRule& rule);

}  // namespace lamina
