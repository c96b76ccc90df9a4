#pragma once

#include <string>
#include <vector>

#include "model/layer_rules.hpp"
#include "model/layered.hpp"

namespace lamina {

struct LayerPath {
  std::string path;                ///< a glob, if the rule's path is one
  std::string reason;              ///< only if the chooser explains
  std::vector<const Node*> facts;  ///< the scalars that were put in it
};

/// A rule's path for one host: none if a condition or a fact skips the layer, and several for a list fact.
/// If `is_guarded`, fails for a condition that is missed only by letter case or spaces.
std::vector<LayerPath> paths_for_host(const LayerRule& rule, Chooser& chooser, Dialect dialect,
                                      bool is_guarded);

LevelPath level_of(const LayerRule& rule);

}  // namespace lamina
