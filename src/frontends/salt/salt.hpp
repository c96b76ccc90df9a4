#pragma once

#include "model/front_end.hpp"

namespace lamina::salt {

/// A pillar tree as Salt 3008 compiles it, with the settings of the modules that the project names.
extern const FrontEnd front_end;

}  // namespace lamina::salt
