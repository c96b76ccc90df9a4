#pragma once

#include <string>

#include "secrets/shown.hpp"

namespace lamina {

/// A value as printable YAML on one line, of about `width` characters at most: `[a, b, ... 7 more]`.
/// The work is bounded by the width too.
std::string glance(Shown value, Dialect dialect, std::size_t width);

/// Whether a glance of that width shows all of the value.
bool fits_in_glance(Shown value, Dialect dialect, std::size_t width);

}  // namespace lamina
