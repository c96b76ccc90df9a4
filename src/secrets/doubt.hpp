#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "secrets/text.hpp"

namespace lamina {

/// What to hide of a line whose file does not parse: every value, since its key path is unknown. Keys, tags
/// and punctuation stay, as do the usual causes of the error (`*.pyc`, `[::1]`, Jinja), unless a secret key
/// stands before them on the line or on a less indented line above.
///
/// `is_secret_key` judges keys, and `all_secret` says that the whole text stands under one.
std::vector<TextSpan> hide_in_doubt(std::string_view text, TextSpan line, bool all_secret,
                                    const std::function<bool(std::string_view)>& is_secret_key);

}  // namespace lamina
