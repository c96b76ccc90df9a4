#include "fleet/project_search.hpp"

#include "value/format.hpp"

namespace lamina {
namespace {

std::string real_folder(const FileSystem& files, const std::string& folder, std::string_view shown) {
  std::error_code error;
  std::string real = files.real_path(folder, error);
  if (error) fail(format("cannot open the folder {}: {}", shown, error.message()));
  return real;
}

/// A link that leads nowhere counts as a file, which then fails to be read. Passing over it would find
/// another project, further up.
FileKind kind_of_project(const FileSystem& files, const std::string& path) {
  const FileKind kind = files.kind(path);
  return kind == FileKind::missing && is_broken_link(files, path) ? FileKind::file : kind;
}

std::optional<std::string> project_file_in(const FileSystem& files, const std::string& folder) {
  for (const std::string_view name : {"lamina.yaml", "hiera.yaml"}) {
    if (std::string path = join_path(folder, name); kind_of_project(files, path) == FileKind::file)
      return path;
  }
  return std::nullopt;
}

}  // namespace

std::string find_project_file(const Inputs& inputs) {
  const auto files = files_of(inputs);
  if (inputs.project) {
    const std::string path = join_path(directory_of(inputs), *inputs.project);
    const FileKind kind = kind_of_project(*files, path);
    if (kind == FileKind::missing) fail(format("there is no project at {}", *inputs.project));
    if (kind == FileKind::file)
      return join_path(real_folder(*files, std::string(folder_of(path)), *inputs.project), base_name(path));
    if (auto file = project_file_in(*files, real_folder(*files, path, *inputs.project))) return *file;
    fail(format("the folder {} has neither lamina.yaml nor hiera.yaml", *inputs.project));
  }
  for (std::string folder = directory_of(inputs);; folder = std::string(folder_of(folder))) {
    if (const auto file = project_file_in(*files, folder))
      return join_path(real_folder(*files, folder, folder), base_name(*file));
    if (folder == "/" || folder.empty()) break;
  }
  fail("there is no lamina.yaml or hiera.yaml here or above", {},
       "name the files to read, or a project with --project");
}

std::vector<std::string> find_boundary(const Inputs& inputs, const std::string& folder) {
  const auto files = files_of(inputs);
  std::vector<std::string> boundary{find_work_tree(*files, folder).value_or(folder)};
  for (const std::string& allowed : inputs.allowed)
    boundary.push_back(real_folder(*files, join_path(directory_of(inputs), allowed), allowed));
  return boundary;
}

bool is_hiera_file(const Loader& loader, const FileName& file) {
  if (file.name == "lamina.yaml" || file.name == "hiera.yaml") return file.name == "hiera.yaml";
  const DocumentPtr document = loader.require(file, {.dialect = Dialect::puppet, .foreign_tags = true}, {});
  const auto has = [&](std::string_view key) { return document->root->find(key) != nullptr; };
  return !has("layers") && (has("version") || has("hierarchy") || has(":hierarchy"));
}

}  // namespace lamina
