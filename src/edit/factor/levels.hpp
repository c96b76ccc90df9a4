#pragma once

#include <string>
#include <vector>

#include "edit/factor/sharing.hpp"
#include "value/key_path.hpp"

namespace lamina::factoring {

/// One item of the project's `layers`: a fact, and the hosts that have each of its values.
struct Level {
  KeyPath fact;
  std::vector<Group> groups;
  std::vector<SharedLayer> layers;  ///< one for each group, which may be empty
};

struct Plan {
  SharedLayer common;
  std::vector<Level> levels;      ///< lowest first
  bool has_found_groups = false;  ///< its level is by no fact that the hosts had
};

/// Gathers the facts that could name a layer.
class FactLevels {
 public:
  /// Hosts come in order.
  void add(std::uint32_t host, const Node& facts);
  /// Those that divide the hosts, and whose values are all safe as files' names.
  [[nodiscard]] std::vector<Level> usable(std::size_t hosts) const;

 private:
  struct Values {
    std::map<std::string, std::vector<std::uint32_t>> hosts;
    bool is_usable = true;
  };

  void add_below(std::uint32_t host, const Node& mapping, KeyPath& path);

  std::map<KeyPath, Values> facts_;
};

/// Chooses the few levels that explain the most, and their order. If none explains anything, it finds groups,
/// which make one level with the fact `groups`.
Plan plan_layers(Sharing& sharing, std::vector<Level> candidates, const std::vector<std::string>& host_names);

}  // namespace lamina::factoring
