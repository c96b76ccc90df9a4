#pragma once

#include <span>
#include <string>
#include <vector>

#include "frontends/helm/chart.hpp"
#include "model/selection.hpp"

namespace lamina::helm {

/// A chart where it stands in one release, with the subcharts that are enabled.
struct Part {
  const Chart* chart;
  KeyPath at;
  std::string_view key;
  std::vector<Part> parts;
  /// Those that are not disabled, each with the key that it imports from.
  std::vector<std::pair<std::string_view, const Dependency*>> dependencies;
  const Node* defaults = nullptr;  ///< null for none
  std::size_t layer = 0;           ///< of its values.yaml
};

/// Which subcharts one release has. Its selection has a layer for each part, subcharts first, and then the
/// user's.
struct Release final : Selection::State {
  /// `given` is the user's values, merged. Adds the disabled subcharts to `selection.skipped`.
  Release(const Chart& chart, const Node& given, Selection& selection);

  /// What Helm's templates would see, if only the first `count` of these layers existed.
  [[nodiscard]] const Node* values(Arena& arena, std::span<const Node* const> layers,
                                   std::size_t count) const;

  Part top;
  std::vector<const Part*> parts;  ///< by layer
  std::vector<KeyPath> switches;   ///< the conditions and tags that were asked for
  std::vector<KeyPath> unknown;    ///< where a dependency that is not downloaded would stand
  /// The values after each layer, as far as a report has needed them.
  std::vector<const Node*> stages;
};

inline const Release& release_of(const Selection& selection) {
  return static_cast<const Release&>(*selection.state);
}

/// Each layer's value.
std::vector<const Node*> values_of(std::span<const Layer> layers);
/// The user's layers merge key by key, and a null is a value like any other. `layers` may be empty.
const Node* merge_given(Arena& arena, std::span<const Node* const> layers);
/// The values after each of a selection's layers. Where Helm would fail, those of the layer before.
std::span<const Node* const> stages_of(const Selection& selection);

}  // namespace lamina::helm
