#pragma once

#include <string>
#include <vector>

#include "frontends/hiera/data_file.hpp"

namespace lamina::hiera {

/// One entry of a hierarchy. Its texts are yet to be interpolated.
struct Level {
  enum class Form : std::uint8_t { paths, globs, mapped_paths };

  const Node* name = nullptr;
  Backend backend = Backend::yaml;
  std::string datadir;  ///< absolute
  Origin datadir_origin;
  Form form = Form::paths;
  std::vector<const Node*> templates;
  const Node* mapped_list = nullptr;  ///< the variable whose items `mapped_paths` goes through
  const Node* mapped_name = nullptr;  ///< the variable that holds each in turn
  /// Options that `yaml_data` or `json_data` would be given. Puppet fails once such a level finds a file.
  const Node* stray_options = nullptr;
  /// The texts in its options that hold `%{`. No backend here needs them, but Puppet fills them in.
  std::vector<const Node*> option_templates;
};

/// A `hiera.yaml` of version 5. Levels are highest first.
struct Config {
  DataFilePtr file;
  std::shared_ptr<Arena> arena = std::make_shared<Arena>();  ///< for what the file leaves to defaults
  std::string folder;
  std::vector<Level> hierarchy;
  std::vector<Level> default_hierarchy;
  std::vector<std::string> level_names;     ///< skipped ones too
  std::vector<std::size_t> skipped_before;  ///< for each level that is skipped, how many lie above it
};

/// Fails for what Puppet refuses, and for a level whose backend lamina lacks, unless it is to be skipped.
Config read_config(DataFilePtr file, std::string folder, bool of_module,
                   const std::vector<std::string>& skipped_levels);

}  // namespace lamina::hiera
