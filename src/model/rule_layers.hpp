#pragma once

#include <memory>
#include <string>
#include <vector>

#include "model/layered.hpp"
#include "model/project_file.hpp"

namespace lamina {

/// The layers of a `lamina.yaml`, chosen by each host's facts. `own_paths` are the project file and the
/// inventory, which no glob or fact may turn into a layer.
std::unique_ptr<ProjectModel> open_layers(const Loader& loader, DocumentPtr project,
                                       std::vector<LayerRule> rules, std::vector<std::string> own_paths,
                                       Layering layering);

}  // namespace lamina
