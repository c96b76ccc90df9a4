#pragma once

#include <string>
#include <vector>

#include "fleet/fleet.hpp"

namespace lamina {

/// The levels whose files may be loaded though no host here is seen to: they need a fact that none has, or
/// are for other runs. Finding them may take the facts of every host.
class OpenLevels {
 public:
  explicit OpenLevels(const Fleet& fleet);

  /// For the name of a file that no host loads.
  [[nodiscard]] bool may_load(std::string_view name) const;
  /// Whether it fits a level that needs a fact which no host has.
  [[nodiscard]] bool waits_for_fact(std::string_view name) const;
  /// Which levels cannot be judged, and which facts they need.
  [[nodiscard]] std::vector<Diagnostic> notices() const;

 private:
  struct Level {
    LevelPath path;
    std::vector<KeyPath> unknown;
  };

  std::vector<Level> levels_;
};

/// Whether there is no inventory, so that facts are not known and there may be other hosts.
bool guesses_hosts(const Fleet& fleet);

}  // namespace lamina
