#pragma once

#include <optional>
#include <string>
#include <vector>

namespace lamina::hiera {

struct HieraOptions {
  std::optional<std::string> environment;  ///< `production` if not given
  bool is_strict = true;  ///< as Puppet 8 is: an undefined variable is an error, except in a path
  std::vector<std::string> skipped_levels;
  bool may_lack_skipped = false;  ///< for diff, where a level may exist on one side only
  /// As `puppet lookup --merge` and its companions; overrides `lookup_options`.
  std::optional<std::string> merge;
  std::optional<std::string> knockout_prefix;
  bool merge_hash_arrays = false;
  bool sort_merged_arrays = false;
};

}  // namespace lamina::hiera
