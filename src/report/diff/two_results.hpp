#pragma once

#include <array>

#include "report/diff/differences.hpp"

namespace lamina {

/// The results of two runs that have one host each: two files, or two hosts of a project.
struct TwoResults {
  struct Side {
    std::unique_ptr<Fleet> fleet;
    Host host;
    Selection selection;
    Tree result;
  };

  /// Fails if either cannot be opened. A host that fails is in `errors`.
  TwoResults(std::array<Inputs, 2> inputs, bool show_secrets);

  /// Only if there are no errors.
  void visit_differences(Arena& arena, const DifferenceVisitor& visit) const;

  std::array<Side, 2> sides;
  std::unique_ptr<const Redactor> secrets;  ///< of both
  std::vector<Diagnostic> errors;
  std::vector<Diagnostic> warnings;
};

}  // namespace lamina
