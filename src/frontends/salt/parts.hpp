#pragma once

#include <vector>

#include "model/joined_layers.hpp"

namespace lamina::salt {

/// The layers of a file and its includes, or of a whole pillar.
using Parts = std::vector<Layer>;

/// What lint must leave alone, since no fold of layers shows all that its lines do.
struct Pins final : Selection::State {
  std::vector<std::shared_ptr<const Source>> files;
};

void pin(Selection& selection, std::span<const Layer> layers);

/// Makes them one layer if, over some lower layer, they might give something else than their merge does.
void join_if_needed(Selection& selection, Parts& parts, bool goes_under_key);

}  // namespace lamina::salt
