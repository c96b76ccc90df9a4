#pragma once

#include <string>
#include <vector>

#include "model/project_model.hpp"

namespace lamina {

/// What a project's hosts and their results do not show. A ProjectModel that has such gaps extends this too.
class BlindSpots {
 public:
  /// A file that says which layers a host gets.
  struct Rulebook {
    DocumentPtr document;
    bool is_template = false;  ///< so other hosts may read it otherwise
  };
  /// A change to a top-level key that matters even where the key's value stays.
  struct SideEffect {
    std::string key;
    std::string_view why;  ///< for people, before a list of keys
  };

  virtual ~BlindSpots() = default;

  /// Whether its own hosts are only names, and there may be others.
  [[nodiscard]] virtual bool knows_only_names() const { return false; }
  /// Whether it has a rule that those names cannot judge.
  [[nodiscard]] virtual bool has_open_rules() const { return false; }
  /// Besides `lamina.yaml`.
  [[nodiscard]] virtual std::vector<Rulebook> rulebooks() const = 0;
  [[nodiscard]] virtual bool has_side_effects() const { return false; }
  /// Of a change to one key of a layer. Its value is null on a side that lacks it.
  [[nodiscard]] virtual std::vector<SideEffect> side_effects(const std::string& /*key*/,
                                                             const Node* /*before*/,
                                                             const Node* /*after*/) const {
    return {};
  }
};

/// Null if it has none.
inline const BlindSpots* blind_spots_of(const ProjectModel& model) {
  return dynamic_cast<const BlindSpots*>(&model);
}

}  // namespace lamina
