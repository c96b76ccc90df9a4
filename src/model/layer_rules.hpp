#pragma once

#include <memory>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "value/expression.hpp"

namespace lamina {

/// One fact of a `when`, and the globs of which one must match it.
struct Condition {
  KeyPath fact;
  Origin origin;
  std::vector<const Node*> globs;
};

/// One item of a project's `layers`.
struct LayerRule {
  const Node* written = nullptr;  ///< the path as typed
  Expression path;
  bool is_glob = false;
  bool is_settings = false;
  KeyPath from;
  KeyPath under;
  std::vector<Condition> when;
  Origin when_origin;
  bool optional = false;
  bool required = false;
  /// The globs of all the project's conditions.
  std::shared_ptr<const std::set<std::string_view>> project_globs;

  /// A fact that some condition spells out is no misspelling.
  [[nodiscard]] bool is_named_in_project(std::string_view fact) const {
    return project_globs->contains(fact);
  }
};

/// A project file's `layers`, checked. The rules point into its tree.
std::vector<LayerRule> read_layer_rules(const Node& layers);

}  // namespace lamina
