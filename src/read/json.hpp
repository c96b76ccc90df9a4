#pragma once

#include <functional>
#include <string>

#include "read/parse.hpp"

namespace lamina {

const Node* parse_json(Arena& arena, const Source& source, const Syntax& syntax);

/// A member of a top-level object, whose value has not been read yet.
struct JsonMember {
  std::string key;
  Origin origin;       ///< of the key
  std::size_t offset;  ///< of the key
};

/// The members of one JSON object, or of several in a row.
void index_json_objects(const Source& source, const std::function<void(JsonMember)>& visit);

/// The value of the member whose key starts at this origin and offset.
const Node* parse_json_member(Arena& arena, const Origin& origin, std::size_t offset, const Syntax& syntax);

}  // namespace lamina
