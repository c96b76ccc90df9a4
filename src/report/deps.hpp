#pragma once

#include <string>
#include <vector>

#include "fleet/parallel.hpp"
#include "report/quoting.hpp"

namespace lamina {

struct Dependencies {
  std::vector<FileName> files;  ///< each once, in the order in which the hosts read them
  FailureLog failures;          ///< hosts with a layer that could not be chosen or read
};

/// Every file that the picked hosts read: project file, facts, layers and includes.
Dependencies dependencies(const Fleet& fleet, const Schedule& schedule);

}  // namespace lamina
