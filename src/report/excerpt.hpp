#pragma once

#include "report/quoting.hpp"

namespace lamina {

/// One of a diagnostic's places, with its source line shortened around the caret and its secrets hidden.
Place with_excerpt(const Place& place, const Diagnostic& diagnostic, const Secrets& secrets);

}  // namespace lamina
