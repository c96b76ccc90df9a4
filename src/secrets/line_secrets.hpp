#pragma once

#include <vector>

#include "secrets/secrets.hpp"
#include "secrets/text.hpp"

namespace lamina {

/// What to hide of one line of a source that a diagnostic quotes, of which only the part in `window` will be
/// shown. All offsets are in the source's text.
std::vector<TextSpan> find_line_secrets(const Source& source, TextSpan line, TextSpan window,
                                        const Diagnostic& diagnostic, const Secrets& secrets);

}  // namespace lamina
