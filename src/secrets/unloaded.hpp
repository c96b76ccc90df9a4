#pragma once

#include <set>
#include <string>

#include "read/workspace.hpp"
#include "secrets/outline.hpp"

namespace lamina {

/// Finds the keys that are tagged `!secret` in files that could not be loaded, and so are in no layer.
class UnloadedFiles {
 public:
  UnloadedFiles(Outlines& outlines, std::set<std::string, std::less<>>& names)
      : outlines_(outlines), names_(names) {}

  /// The files that an error names and, given a workspace, all that those include.
  void add(const Diagnostic& error, const Workspace* workspace);

 private:
  void add(const Source& source, const Workspace* workspace, std::size_t depth);
  void add_included(std::string_view name, const Source& includer, const Workspace& workspace,
                    std::size_t depth);

  Outlines& outlines_;
  std::set<std::string, std::less<>>& names_;
  std::set<std::pair<const Workspace*, std::string>> seen_;
};

}  // namespace lamina
