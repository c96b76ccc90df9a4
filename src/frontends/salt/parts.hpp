#pragma once

#include <vector>

#include "model/joined_layers.hpp"
#include "model/project_model.hpp"

namespace lamina::salt {

/// The layers of a file and its includes, or of a whole pillar.
using Parts = std::vector<Layer>;

/// What reports must know of one host's files.
struct Caveats final : Selection::State {
  /// Lint leaves these alone, since no fold of layers shows all that their lines do.
  std::vector<std::shared_ptr<const Source>> pinned;
  std::vector<std::string> absent_grains;  ///< that templates asked for
  std::vector<DocumentPtr> askers;         ///< those templates, and what they read

  bool lacks_grains = false;  ///< so one that is absent is not known
  bool lacks_id = false;      ///< it stands for the minions that the top file does not name
  std::vector<std::string> absent_table_grains;  ///< that lookup tables asked for
  std::vector<FileGroup> read_in_part;           ///< for want of either
  std::vector<std::string> left_out;             ///< templates that fail for a made-up id

  void note_read_in_part(const std::vector<DocumentPtr>& files);
};

Caveats& caveats_of(const Selection& selection);
/// Null unless something about the host is not known.
Caveats* doubts_of(const Selection& selection);
void pin(Selection& selection, std::span<const Layer> layers);

/// Makes them one layer if, over some lower layer, they might give something else than their merge does.
void join_if_needed(Selection& selection, Parts& parts, bool goes_under_key);

}  // namespace lamina::salt
