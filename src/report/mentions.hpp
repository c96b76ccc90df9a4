#pragma once

#include "report/explain.hpp"

namespace lamina {

/// Fills in the keys that the templates in a key's value name, where the host has them, and so on down.
void find_mentions(const ProjectModel& model, const Redactor& secrets, const Node& root,
                   Explanation& explanation);

}  // namespace lamina
