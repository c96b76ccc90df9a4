#pragma once

#include <string>

#include "value/node.hpp"

namespace lamina {

/// The text that a `!!binary` scalar encodes, less what is not base64. Fails if it is not UTF-8.
std::string decoded_text(const Node& scalar);

}  // namespace lamina
