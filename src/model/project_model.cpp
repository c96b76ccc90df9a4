#include "model/project_model.hpp"

#include "model/facts.hpp"

namespace lamina {

FactsFormat ProjectModel::facts_format() const { return {{dialect()}, unwrap_grains}; }

std::vector<std::string> ProjectModel::patterns() const {
  return globs_of(levels().value_or(std::vector<LevelPath>{}));
}

std::optional<Reference> ProjectModel::reads(const Node& placeholder) const {
  std::vector<KeyPath> keys = mentions(placeholder);
  return keys.empty() ? std::nullopt : std::optional(Reference{std::move(keys.front())});
}

}  // namespace lamina
