#pragma once

#include <string>
#include <vector>

#include "frontends/hiera/environment.hpp"

namespace lamina::hiera {

/// Globs, from the project's folder, for the files that any level could name for some host.
std::vector<std::string> level_patterns(const Environment& environment);

}  // namespace lamina::hiera
