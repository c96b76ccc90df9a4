#pragma once

#include <string>
#include <vector>

#include "value/failure.hpp"

namespace lamina::hiera {

/// Where an environment keeps its modules.
struct Modulepath {
  std::vector<std::string> globs{"modules"};  ///< absolute, or from the environment's folder
  Origin origin;
};

/// From an `environment.conf`. Leaves out the server's own modules, and warns of what else it must.
Modulepath read_modulepath(const Source& settings, Warnings& warnings);

}  // namespace lamina::hiera
