#pragma once

#include <optional>
#include <string>
#include <vector>

#include "value/key_path.hpp"

namespace lamina {

/// A path at which a project looks for a host's layer, with its placeholders unfilled.
struct LevelPath {
  /// What a placeholder stands for. All but the first follow from the host's name.
  enum class Holds : std::uint8_t { fact, name, short_name, domain };
  struct Part {
    std::string glob;  ///< what comes before the placeholder
    KeyPath fact;
    Holds holds = Holds::fact;
    bool is_built_in = false;  ///< the front end fills it in from the host's name
  };

  std::string level;  ///< for people: `level "role"`. Several paths may share one
  std::vector<Part> parts;
  std::string end;                  ///< a glob too. Together they start from the workspace's folder
  std::vector<KeyPath> conditions;  ///< other facts that decide whether it applies
  bool is_elsewhere = false;        ///< it is for other runs, as another Puppet environment's is

  [[nodiscard]] std::string glob() const;
  [[nodiscard]] bool is_for_one_host() const;
  /// What each placeholder would have to be, to give this file's name. Nothing if the name does not fit.
  [[nodiscard]] std::optional<std::vector<std::string>> fill_for(std::string_view name) const;
};

std::vector<std::string> globs_of(const std::vector<LevelPath>& levels);

}  // namespace lamina
