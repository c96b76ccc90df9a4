#pragma once

#include "api/call.hpp"
#include "lamina/load.hpp"

namespace lamina {

/// A call with these options, and as yet no files or project.
Call to_call(const Options& options);

}  // namespace lamina
