#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "frontends/hiera/config.hpp"

namespace lamina::hiera {

class Environment;

/// A module that has data of its own.
struct Module {
  Config config;
  std::vector<Diagnostic> errors;  ///< if any, its keys fail, and the config has no levels
};

struct Modules {
  std::map<std::string, Module, std::less<>> by_name;
  std::set<std::string, std::less<>> absent;  ///< those of the Puppetfile that are not installed
  std::vector<DocumentPtr> documents;         ///< the files that decide all this
};

/// Looks through the environment's `modulepath`. `skipped` has the names of levels and modules.
Modules find_modules(const Environment& environment, const std::vector<std::string>& skipped);

}  // namespace lamina::hiera
