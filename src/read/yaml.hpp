#pragma once

#include "read/parse.hpp"

namespace lamina {

const Node* parse_yaml(Arena& arena, const Source& source, const Syntax& syntax);

}  // namespace lamina
