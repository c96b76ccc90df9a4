#pragma once

#include <functional>
#include <string>

#include "read/parse.hpp"

// A JSON inventory is indexed first, so that each host's facts can be parsed alone, on any thread.
namespace lamina {

/// A member of a top-level object, whose value has not been read yet.
struct JsonMember {
  std::string key;
  Origin origin;       ///< of the key
  std::size_t offset;  ///< of the key; `no_json_value` for a minion that Salt names, but that gave nothing
};

inline constexpr std::size_t no_json_value = std::string::npos;

/// Whether the text starts with a line that `salt --batch` prints between its objects.
bool starts_with_salt_remark(std::string_view text);

/// The members of one JSON object, or of several in a row, less what `salt --batch` adds to them.
/// An object that has text under `name_field` is one member of that name, and such objects may stand in a
/// list.
void index_json_objects(const Source& source, std::string_view name_field,
                        const std::function<void(JsonMember)>& visit);

/// The value of the member whose key starts at this origin and offset.
const Node* parse_json_member(Arena& arena, const Origin& origin, std::size_t offset, const Syntax& syntax);

}  // namespace lamina
