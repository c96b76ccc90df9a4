#pragma once

#include <memory>
#include <optional>
#include <span>

#include "model/options.hpp"
#include "model/project_model.hpp"

namespace lamina {

/// What a front end opens a project from. The loader outlives the project; the rest does not.
struct Opening {
  /// Its workspace's folder is the project's, or the working directory if files were named.
  const Loader& loader;
  const Inputs& inputs;
  const OptionValues& options;
  std::optional<FileName> marker;  ///< the front end's own file that was found or named
  DocumentPtr project_file;        ///< `lamina.yaml`, or null
  /// The paths of the project file and the inventories, which no glob or fact may turn into a layer.
  std::vector<std::string> own_paths;

  [[nodiscard]] FileName named_by_user(const std::string& name) const {
    return lamina::named_by_user(loader.workspace(), directory_of(inputs), name);
  }
};

/// One program's way of keeping configuration. A row in frontends/registry.cpp gives it every command.
struct FrontEnd {
  std::string_view name;  ///< for `--as` and `as:`
  /// Files, named from a folder, that make it a project of this kind.
  std::span<const std::string_view> markers;
  /// Files and folders that are too common to be markers. They only lead an error to suggest `--as`.
  std::span<const std::string_view> signs;
  std::span<const FrontEndOption> options;
  std::span<const std::string_view> lint_rules;  ///< of its own findings
  /// Globs for the names of files that hold no data. An error shows their values, but for likely secrets.
  std::span<const std::string_view> plain_files;
  bool takes_files = false;        ///< Inputs::files, in place of a project
  bool takes_assignments = false;  ///< `--set` and `--set-string`
  bool takes_rules = false;        ///< `--dialect` and `--lists`
  /// Whether a file that `--project` names is like a marker, though it has another name. May be null.
  bool (*claims)(const Loader& loader, const FileName& file) = nullptr;
  /// Fails if the project is broken for every host.
  std::unique_ptr<ProjectModel> (*open)(const Opening& opening) = nullptr;
};

}  // namespace lamina
