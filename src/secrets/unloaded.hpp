#pragma once

#include <set>
#include <string>

#include "read/workspace.hpp"
#include "value/failure.hpp"

namespace lamina {

/// A file that does not load is in no layer, but its tags still count. Any word before a `!secret` is taken
/// for a key, and any after an `!include` for a file.
class UnloadedFiles {
 public:
  using Keys = std::set<std::string, std::less<>>;

  /// Adds the tagged keys of the files that an error names, and of all that those include.
  void add(const Diagnostic& error, const Workspace& workspace, Keys& keys);

 private:
  void add(const Source& source, const Workspace& workspace, Keys& keys, std::size_t depth);

  std::set<std::pair<const Workspace*, std::string>> seen_;
};

}  // namespace lamina
