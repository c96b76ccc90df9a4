#pragma once

#include <vector>

#include "frontends/hiera/environment.hpp"

namespace lamina::hiera {

/// Every path of the environment's hierarchy and the modules', here and in other Puppet environments.
std::vector<LevelPath> level_paths(const Environment& environment);

/// One path or glob of a level, for any host in any environment. Empty if its folder is not at hand.
std::vector<std::string> globs_anywhere(const Environment& environment, const Level& level,
                                        const Node& written);

/// Whether it names another file in another Puppet environment.
bool depends_on_environment(const Environment& environment, const Level& level, const Node& written);

}  // namespace lamina::hiera
