#pragma once

#include <memory>
#include <string>
#include <vector>

#include "fleet/failures.hpp"
#include "fleet/fleet.hpp"
#include "fleet/parallel.hpp"
#include "write/writer.hpp"

namespace lamina {

class FolderGuard;

/// Files are named by their paths from the folder.
struct FolderReport {
  std::vector<std::string> changed;  ///< written, or under `check` in need of it; in the order of the hosts
  std::size_t unchanged = 0;
  FailureLog failures;
  std::vector<std::string> leftovers;  ///< named like a host's file, for a host that the inventory lacks
};

/// `render --out`: a file for each picked host, in subfolders if its name has slashes.
class OutputFolder {
 public:
  /// Open the fleet afterwards, from these inputs: they are changed so that the folder sees what is read.
  OutputFolder(std::string name, Inputs& inputs);

  /// Writes the files that differ, unless `check`. A host that fails keeps its old file. Fails as a whole,
  /// with every file as it was, if one of them belongs to the project.
  FolderReport update(const Fleet& fleet, const WriteOptions& options, bool check, const Schedule& schedule);

  [[nodiscard]] const std::string& name() const { return name_; }

 private:
  std::string name_;
  bool overrides_facts_;
  std::shared_ptr<FolderGuard> guard_;
};

}  // namespace lamina
