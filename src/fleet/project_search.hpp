#pragma once

#include "model/inputs.hpp"

namespace lamina {

/// The project file that these inputs mean, as an absolute path. Fails if there is none.
std::string find_project_file(const Inputs& inputs);

/// The real folders that the project in `folder` may read: its git work tree or else itself, and each
/// `--allow`.
std::vector<std::string> find_boundary(const Inputs& inputs, const std::string& folder);

/// Whether a project file is Hiera's: by its name, or by its keys if it has neither of the usual names.
bool is_hiera_file(const Loader& loader, const FileName& file);

}  // namespace lamina
