#include "model/project_model.hpp"

#include "model/facts.hpp"

namespace lamina {

FactsFormat ProjectModel::facts_format() const { return {{dialect()}, unwrap_grains}; }

}  // namespace lamina
