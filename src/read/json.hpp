#pragma once

#include "read/parse.hpp"

namespace lamina {

const Node* parse_json(Arena& arena, const Source& source, const Syntax& syntax);

struct JsonValue {
  const Node* root;
  std::size_t end;  ///< the offset after it
};

/// The value that comes next from `offset`, whose origin is `start`. The text must be valid UTF-8.
JsonValue parse_json_value(Arena& arena, const Origin& start, std::size_t offset, const Syntax& syntax);

}  // namespace lamina
