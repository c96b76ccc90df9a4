#pragma once

#include <map>
#include <string>
#include <vector>

#include "fleet/parallel.hpp"
#include "model/inputs.hpp"

namespace lamina {

/// A project that gives each host its flat file's configuration.
struct Factored {
  std::map<std::string, std::string> files;  ///< texts by their names in the project's folder
  std::vector<std::string> layers;           ///< as the project file lists them
  std::size_t lines = 0;
  std::size_t flat_files = 0;
  std::size_t flat_lines = 0;
};

/// Works out a project for `folder` from flat files, one for each host, and the facts in `inputs.inventory`.
/// It writes nothing. Fails unless every host then renders equal to its file, or if `folder` has one of the
/// project's files already.
Factored plan_project(const Inputs& inputs, const std::vector<std::string>& flat_files,
                      const std::string& folder, const Schedule& schedule);

/// All files are on the disk before the first gets its name.
void write_project(const Inputs& inputs, const Factored& project, const std::string& folder);

}  // namespace lamina
