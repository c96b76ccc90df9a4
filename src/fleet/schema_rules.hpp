#pragma once

#include <optional>
#include <vector>

#include "model/front_end.hpp"
#include "model/layer_rules.hpp"

namespace lamina {

/// A schema that `--schema` or the project file names.
struct SchemaRule {
  LayerRule path;                ///< which takes facts as a layer's does
  std::optional<FileName> file;  ///< if it takes none
  bool is_for_facts = false;
  bool is_named_by_user = false;
};

struct SchemaRules {
  /// Fails if `schema` or `facts_schema` has the wrong shape. It reads no schema.
  explicit SchemaRules(const Opening& opening);

  /// The files that a rule names for a host: none if a fact is null, and several for a list fact.
  [[nodiscard]] std::vector<FileName> files(const SchemaRule& rule, const Host& host, Dialect dialect) const;

  std::vector<SchemaRule> all;

 private:
  void add_written(const Node* setting, bool is_for_facts);
  void add(SchemaRule rule, const Node& path);
  [[nodiscard]] FileName locate(const SchemaRule& rule, const std::string& name) const;

  const Workspace* workspace_;
  std::string directory_;
  std::shared_ptr<Arena> arena_ = std::make_shared<Arena>();
};

}  // namespace lamina
