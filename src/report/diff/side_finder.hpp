#pragma once

#include <optional>
#include <string>

#include "read/git/revision.hpp"
#include "report/diff/sides.hpp"

namespace lamina {

/// Turns the name of a side into its inputs.
class SideFinder {
 public:
  explicit SideFinder(Inputs inputs);

  [[nodiscard]] DiffSide working_tree() const;
  [[nodiscard]] DiffSide named(const std::string& name) const;
  /// So that a project file can be tried on the history from before it. A new side that drops one gets none.
  void lend_project(DiffSide& before, DiffSide& after) const;
  /// The facts that a newcomer has just saved are better than none. Whether any side got them.
  bool lend_inventory(DiffSide& before, DiffSide& after) const;

 private:
  bool lend(DiffSide& side, const std::string& path) const;
  [[nodiscard]] std::string absolute(std::string_view name) const;
  [[nodiscard]] std::string real_path(const std::string& path) const;
  [[nodiscard]] DiffSide folder(const std::string& name) const;
  [[nodiscard]] DiffSide revision(const GitTree& tree) const;

  Inputs inputs_;
  std::optional<std::string> project_file_;  ///< in the working tree
  std::string how_to_find_project_;          ///< a hint, if the working tree has none
  std::optional<std::string> work_tree_;
};

}  // namespace lamina
