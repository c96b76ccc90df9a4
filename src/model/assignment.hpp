#pragma once

#include <string>
#include <string_view>

#include "merge/loader.hpp"

namespace lamina {

/// An option's `KEY=VALUE` as a document that holds the value under that key. The value is YAML, or with
/// `is_string` the text itself.
DocumentPtr load_assignment(const Loader& loader, std::string option, std::string text, bool is_string,
                            Dialect dialect);

}  // namespace lamina
