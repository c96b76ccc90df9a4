#pragma once

#include "secrets/layer_walk.hpp"

namespace lamina {

/// The references and templates of all layers, to find what a secret is taken from.
class SecretReferences {
 public:
  static bool may_refer(const Node& node);
  /// False if it is known already.
  bool add(const LayerWalk& walk, const LayerWalk::Stop& stop, const ProjectModel& model);
  /// What is read into a secret's place, directly or through other references, and how secret that place is.
  [[nodiscard]] std::vector<std::pair<Reference, Secrecy>> secret_targets(const Knowledge& knowledge) const;

 private:
  struct Written {
    Kind kind;
    std::string text;
    Secrecy by_name;
    bool is_in_list;
    const ProjectModel* model;

    [[nodiscard]] std::vector<Reference> reads(Secrecy place) const;
  };

  std::multimap<KeyPath, Written> by_path_;  ///< with 0 for every index
  std::unordered_set<std::uint64_t> seen_;
};

}  // namespace lamina
