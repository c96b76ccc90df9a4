#pragma once

#include "model/front_end.hpp"

namespace lamina {

/// lamina's own: the `layers` of a project file, a stack of files, or a module's settings.
extern const FrontEnd native_front_end;

}  // namespace lamina
