#pragma once

#include <optional>
#include <span>

#include "session/request.hpp"

namespace lamina {

/// Takes the words after the program's name. Gives nothing if it has printed the help or the version, and
/// fails for a usage error.
std::optional<Request> parse_arguments(std::span<const char* const> words);

}  // namespace lamina
