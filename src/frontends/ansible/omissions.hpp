#pragma once

#include <string>
#include <vector>

#include "read/glob.hpp"
#include "read/paths.hpp"

namespace lamina::ansible {

/// What the user has asked to go on without.
struct Omissions {
  std::vector<std::string> names;  ///< of files, folders and plugins; each may be a glob
  bool vaults = false;

  /// `name` is a plugin's, or a path from the project's folder.
  [[nodiscard]] bool has(std::string_view name) const {
    for (const std::string& glob : names) {
      if (is_within(name, glob) || matches_text(glob, name) || glob == base_name(name)) return true;
    }
    return false;
  }
};

}  // namespace lamina::ansible
