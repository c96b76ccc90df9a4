#pragma once

#include "session/request.hpp"

namespace lamina {

/// Catches a host, a project or a KEY that was typed where a FILE belongs, and the reverse. Fails if the
/// command could not work, and otherwise only warns.
void check_named_files(const Request& request);

}  // namespace lamina
