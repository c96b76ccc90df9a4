#pragma once

#include <vector>

#include "model/selection.hpp"

// Salt merges a file with its includes before the result meets the pillar. Layers are flat, so that each
// has its own reason and hosts can share their folds. Here is what makes the two agree.
namespace lamina::salt {

using Parts = std::vector<Layer>;

/// What lint must leave alone, since no fold of layers shows all that its lines do.
struct Pins final : Selection::State {
  std::vector<std::shared_ptr<const Source>> files;
};

void pin(Selection& selection, std::span<const Layer> layers);

const Node* fold_parts(Arena& arena, std::span<const Layer> parts);

/// Makes them one layer if, over some lower layer, they might give something else than their merge does.
void join_if_needed(Selection& selection, Parts& parts, bool goes_under_key);

}  // namespace lamina::salt
