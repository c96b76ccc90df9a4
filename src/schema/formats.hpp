#pragma once

#include <string_view>

#include "read/regex.hpp"

namespace lamina::schema {

/// A value of `format`. Only drafts 4 to 7 assert it; later ones make it a comment.
struct Format {
  std::string_view name;
  std::string_view for_people;
  Regex regex;
};

/// Null for a format that is not checked.
const Format* find_format(std::string_view name);

/// A pattern in ECMAScript's spelling, which JSON Schema uses.
Regex compile_pattern(std::string_view source, const Origin& origin);

}  // namespace lamina::schema
