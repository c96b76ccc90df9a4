#pragma once

#include "report/quoting.hpp"

namespace lamina {

/// One of a diagnostic's places, with its source line shortened around the caret and its secrets hidden.
Place with_excerpt(const Place& place, const Diagnostic& diagnostic, const Secrets& secrets);

/// A whole line of the source's text, with its secrets hidden.
std::string masked_line(const Source& source, std::string_view line, const Secrets& secrets);

}  // namespace lamina
