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

struct Readers {
  std::vector<std::string> hosts;
  FailureLog failures;  ///< hosts that may read more than is known
};

/// The picked hosts that read any of these files, or a file in any of these folders, under whatever name.
/// A name starts from `directory`, or else from the project's folder, as those in reports do.
Readers find_readers(const Fleet& fleet, const std::vector<std::string>& names, const std::string& directory,
                     const Schedule& schedule);

}  // namespace lamina
