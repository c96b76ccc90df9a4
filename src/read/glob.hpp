#pragma once

#include <string_view>

// Not C's fnmatch: its `?` matches one byte or one character depending on the locale, and it is not
// Python's, which Salt uses.
namespace lamina {

/// As Python's `fnmatchcase`: `*`, `?`, `[a-c]` and `[!a]`. A backslash and `^` are ordinary.
bool matches_text(std::string_view glob, std::string_view text);

/// As a shell matches one component of a path: also `\*`, `[^a]` and `[[:digit:]]`, and only a dot
/// matches a leading dot.
bool matches_file_name(std::string_view glob, std::string_view name);

}  // namespace lamina
