#pragma once

#include <map>
#include <string>
#include <vector>

#include "fleet/fleet.hpp"
#include "fleet/parallel.hpp"

namespace lamina::audit {

/// The files of the repository around a run, less those in hidden folders and in other repositories.
std::vector<std::string> files_of_repository(const Fleet& fleet, const Inputs& inputs);

/// The repository's other projects, which may need what this run does not.
class OtherProjects {
 public:
  OtherProjects(const Fleet& fleet, const Inputs& inputs, const std::vector<std::string>& repository,
                const Schedule& schedule);

  [[nodiscard]] bool empty() const { return first_.empty(); }
  /// The path of the file that makes a project which may load this real path. Empty if there is none.
  [[nodiscard]] std::string user_of(const std::string& path) const;

 private:
  void add(const std::string& file, const Inputs& its_inputs, bool is_alike, const Schedule& schedule);

  const Fleet& fleet_;
  std::string first_;                           ///< stands for all, outside this project's folder
  std::map<std::string, std::string> reached_;  ///< the project's file, by the real path of a layer
  std::map<std::string, std::string> unknown_;  ///< the file of a broken one, by a folder that it may read
};

}  // namespace lamina::audit
