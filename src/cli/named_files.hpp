#pragma once

#include "session/request.hpp"

namespace lamina {

/// Catches a host or a project that was typed where a FILE belongs. Fails if it cannot be a layer, and
/// otherwise only warns.
void check_named_files(const Request& request);

}  // namespace lamina
