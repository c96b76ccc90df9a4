#pragma once

#include <functional>
#include <string>

#include "edit/fix.hpp"

namespace lamina {

/// Gives a line of a source as it may be shown, without its end.
using ShowLine = std::function<Excerpt(const Source& source, std::string_view line)>;

struct Patch {
  std::string text;
  bool hides_secrets = false;  ///< in or next to a line that changes, so it will not apply
};

/// A unified diff. Its context stops at a line that holds a secret. No program applies a patch above its
/// folder, so if a file lies outside the project, all are named from `directory`.
Patch to_patch(const std::vector<FixedFile>& files, const std::string& directory, const ShowLine& show);

}  // namespace lamina
