#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "model/project_model.hpp"

namespace lamina {

struct HieraOptions {
  std::optional<std::string> environment;  ///< `production` if not given
  std::vector<std::string> skipped_levels;
  bool may_lack_skipped = false;  ///< for diff, where a level may exist on one side only
  /// As `puppet lookup --merge` and its companions; overrides `lookup_options`.
  std::optional<std::string> merge;
  std::optional<std::string> knockout_prefix;
  bool merge_hash_arrays = false;
  bool sort_merged_arrays = false;
};

/// A `hiera.yaml` of version 5, with Puppet's rules. The workspace's folder is the environment.
std::unique_ptr<ProjectModel> open_hiera(const Loader& loader, const FileName& file,
                                      const HieraOptions& options);

}  // namespace lamina
