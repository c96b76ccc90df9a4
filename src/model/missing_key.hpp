#pragma once

#include <string>

#include "model/project_model.hpp"

namespace lamina {

/// For a key that a host's result lacks: where it was deleted, or else missing_key_hint.
std::string why_key_is_missing(const ProjectModel& model, const Host& host, const Node& root,
                               const KeyPath& key);

}  // namespace lamina
