#pragma once

#include <optional>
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
  KeyPath under;
  std::vector<Condition> when;
  Origin when_origin;
  bool optional = false;
  bool required = false;
};

/// `lamina.yaml`, checked. It points into the file's tree.
struct ProjectFile {
  const Node* hosts = nullptr;
  std::optional<Dialect> dialect;
  std::optional<Lists> lists;
  std::vector<LayerRule> layers;
  std::span<const Node* const> ignored_lint_rules;
};

ProjectFile read_project_file(const Node& root);

}  // namespace lamina
