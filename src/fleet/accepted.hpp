#pragma once

#include "model/front_end.hpp"

namespace lamina {

/// Fails for files or an option that the caller gave, and that this front end would ignore.
void check_accepted(const FrontEnd& front_end, const Inputs& inputs);

/// Fails for a key of a project file that is neither a common one nor the front end's.
void check_project_keys(const FrontEnd& front_end, const Node& project_file);

}  // namespace lamina
