#pragma once

#include <string>

#include "merge/loader.hpp"

namespace lamina {

/// An option's `KEY=VALUE` as a document that holds the value under that key. The value is YAML, or with
/// `is_string` the text itself. An index in the key gives a list that patches that item of the one below.
DocumentPtr load_assignment(const Loader& loader, std::string option, std::string text, bool is_string,
                            const Syntax& syntax);

}  // namespace lamina
