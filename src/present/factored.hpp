#pragma once

#include <string>

#include "edit/factor/factor.hpp"

namespace lamina {

/// What was saved, and the layers of the new project in `folder`.
std::string to_text(const Factored& project, std::string_view folder);
/// `{"flat_files", "flat_lines", "files", "lines", "layers"}`.
Tree to_tree(const Factored& project);

}  // namespace lamina
