#pragma once

#include "secrets/guess.hpp"

namespace lamina {

/// What masking a line asks about it.
struct LineFacts {
  /// Values start on it in a file that loaded, so its quotes and brackets mean what they seem to.
  bool is_loaded = false;
  std::function<bool(std::string_view key)> is_secret_key;
  /// Whether a scalar with this text is known to stand in no secret's place.
  std::function<bool(std::string_view scalar)> is_open;
};

/// What to hide of a line, given the text above it: all but keys, tags, punctuation, the names of includes,
/// and the open scalars. So where this misreads a line, it hides too much. It reads no further than `until`.
TextSpans mask_line(std::string_view above, std::string_view line, std::size_t until, const LineFacts& facts);

}  // namespace lamina
