#pragma once

#include <vector>

#include "model/joined_layers.hpp"

namespace lamina::salt {

/// The layers of a file and its includes, or of a whole pillar.
using Parts = std::vector<Layer>;

/// What reports must know of one host's files.
struct Caveats final : Selection::State {
  /// Lint leaves these alone, since no fold of layers shows all that their lines do.
  std::vector<std::shared_ptr<const Source>> pinned;
  std::vector<std::string> absent_grains;  ///< that templates asked for
  std::vector<DocumentPtr> askers;         ///< those templates, and what they read
};

Caveats& caveats_of(const Selection& selection);
void pin(Selection& selection, std::span<const Layer> layers);

/// Makes them one layer if, over some lower layer, they might give something else than their merge does.
void join_if_needed(Selection& selection, Parts& parts, bool goes_under_key);

}  // namespace lamina::salt
