#pragma once

#include "model/inputs.hpp"

// `--map` and `map:`, by which the absolute paths that a project's files name are found in a checkout.
namespace lamina {

/// `PATH=DIR`.
struct MappedPath {
  std::string path;
  std::string target;
};

MappedPath parse_mapped_path(const std::string& text);

void map_given_paths(Workspace& workspace, const Inputs& inputs);
void map_written_paths(Workspace& workspace, const Inputs& inputs, const Node& project_file);

}  // namespace lamina
