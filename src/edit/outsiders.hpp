#pragma once

#include <map>
#include <set>
#include <string>

#include "fleet/fleet.hpp"
#include "fleet/parallel.hpp"
#include "report/lint/lint.hpp"

namespace lamina {

/// Lint judges by the hosts that it knows. A host that is not in the inventory may load other combinations of
/// the same files, and need a line that is dead for all the known ones. This tells which lines it could not.
class Outsiders {
 public:
  Outsiders(const Fleet& fleet, const Schedule& schedule);

  [[nodiscard]] bool might_need(const DeadLine& line) const;

 private:
  struct Use {
    DocumentPtr document;
    std::string folder;  ///< of the layer that it is a part of
    bool is_own = true;  ///< only a host's own layers lead to it
  };

  [[nodiscard]] std::string path_of(const Document& document) const;
  void add_host(const Host& host, const Selection& selection);
  void add_unloaded(const Fleet& fleet);
  [[nodiscard]] bool may_come_between(const Use& other, const Use& file, const DeadLine& line) const;

  const Workspace& workspace_;
  std::set<std::string> loaded_;  ///< paths, with links as they are. All below are real paths
  std::map<std::string, Use> uses_;
  std::set<std::string> universal_;  ///< the paths that a host without facts loads
  std::set<std::string> branching_;  ///< the paths whose parts are chosen by facts
  /// Some host has a layer from the first folder below one from the second.
  std::set<std::pair<std::string, std::string>> folder_order_;
};

}  // namespace lamina
