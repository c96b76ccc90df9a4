#pragma once

#include "read/parse.hpp"

namespace lamina {

/// Parsers look no further than this for a key's colon.
inline constexpr std::size_t longest_simple_key = 1024;

const Node* parse_yaml(Arena& arena, const Source& source, const Syntax& syntax, const SourcePart& part = {});

}  // namespace lamina
