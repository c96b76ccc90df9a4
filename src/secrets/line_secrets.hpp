#pragma once

#include <vector>

#include "secrets/secrets.hpp"
#include "secrets/text.hpp"

namespace lamina {

/// What to hide of one line of a source that a diagnostic quotes, of which only the part in `window` will be
/// shown. All offsets are in the source's text.
std::vector<TextSpan> find_line_secrets(const Source& source, TextSpan line, TextSpan window,
                                        const Diagnostic& diagnostic, const Secrets& secrets);

/// Whether a value at this place, or beside it on its line, is or holds a secret.
bool may_be_secret(const Place& value, const Secrets& secrets);

}  // namespace lamina
