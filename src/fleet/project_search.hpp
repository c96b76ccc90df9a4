#pragma once

#include <string>
#include <vector>

#include "model/front_end.hpp"

namespace lamina {

inline constexpr std::string_view project_file_name = "lamina.yaml";

struct ProjectLocation {
  std::string folder;  ///< a real path
  /// From the folder: a project file or a front end's marker. Empty if only `--as` makes it a project.
  std::string file;

  [[nodiscard]] std::string path() const { return file.empty() ? folder : join_path(folder, file); }
};

std::span<const FrontEnd* const> front_ends_of(const Inputs& inputs);

/// Fails, at `named_at`, if there is none of this name.
const FrontEnd& find_front_end(const Inputs& inputs, std::string_view name, const Origin& named_at = {});

/// The front end that a project file's `as` names, or lamina's own.
const FrontEnd& declared_front_end(const Inputs& inputs, const Node& project_file);

/// The front end whose marker this is, by its name or else by what it holds. Null for a project file.
const FrontEnd* claiming_front_end(const Inputs& inputs, const Loader& loader, const FileName& file);

/// The project that these inputs mean. Fails if there is none.
ProjectLocation find_project(const Inputs& inputs);

/// Whether a file has the name of a project file or of a marker.
bool has_project_name(const Inputs& inputs, std::string_view path);

/// The real folders that the project in `folder` may read: its git work tree or else itself, and each
/// `--allow`.
std::vector<std::string> find_boundary(const Inputs& inputs, const std::string& folder);

}  // namespace lamina
