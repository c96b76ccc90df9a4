#include "fleet/project_search.hpp"

#include <algorithm>

#include "fleet/path_map.hpp"
#include "frontends/registry.hpp"
#include "model/shapes.hpp"
#include "value/format.hpp"
#include "value/suggest.hpp"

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

/// What makes a folder a project, in the order of precedence.
std::vector<std::string_view> project_names(const Inputs& inputs) {
  std::vector<std::string_view> names{project_file_name};
  for (const FrontEnd* front_end : front_ends_of(inputs)) {
    if (inputs.front_end.value_or(std::string(front_end->name)) == front_end->name)
      names.insert(names.end(), front_end->markers.begin(), front_end->markers.end());
  }
  return names;
}

std::string listed_project_names(const Inputs& inputs) {
  const std::vector<std::string_view> names = project_names(inputs);
  std::string list;
  for (const std::string_view& name : names) add_listed(list, name, &name == &names.back() ? " or " : ", ");
  return list;
}

/// Under `--as`, a project file for another front end is passed over.
bool is_for_another(const Inputs& inputs, const std::string& folder) {
  if (!inputs.front_end) return false;
  const Workspace workspace(files_of(inputs), folder, find_boundary(inputs, folder));
  const DocumentPtr file = Loader(workspace).require(workspace.locate(project_file_name), {}, {});
  return declared_front_end(inputs, *file->root).name != *inputs.front_end;
}

std::optional<ProjectLocation> project_in(const Inputs& inputs, const std::string& folder,
                                          std::string_view shown) {
  const auto files = files_of(inputs);
  for (const std::string_view name : project_names(inputs)) {
    if (kind_of_project(*files, join_path(folder, name)) != FileKind::file) continue;
    ProjectLocation found{real_folder(*files, folder, shown), std::string(name)};
    if (name != project_file_name || !is_for_another(inputs, found.folder)) return found;
  }
  return std::nullopt;
}

/// The first of which the folder has a sign, or null.
const FrontEnd* likely_front_end(const Inputs& inputs, const std::string& folder) {
  for (const FrontEnd* front_end : front_ends_of(inputs)) {
    for (const std::string_view sign : front_end->signs) {
      if (files_of(inputs)->kind(join_path(folder, sign)) != FileKind::missing) return front_end;
    }
  }
  return nullptr;
}

/// For a hint: what would open a folder from `start`, if it has a sign.
std::string options_by_sign(const Inputs& inputs, const std::string& start, const std::string& folder) {
  const FrontEnd* likely = likely_front_end(inputs, folder);
  if (likely == nullptr) return {};
  return format("`--as {}{}`", likely->name,
                folder == start ? "" : " --project " + relative_path(folder, start));
}

/// For a hint: the nearest few projects in the folders below, if this is the top of a repository.
std::string projects_below(const Inputs& inputs, const std::string& start) {
  constexpr std::size_t most_folders = 2000;
  constexpr std::size_t most_projects = 3;
  const auto files = files_of(inputs);
  if (files->kind(join_path(start, ".git")) == FileKind::missing) return {};
  std::string found;
  std::string by_sign;
  std::size_t count = 0;
  std::vector<std::string> folders{""};
  for (std::size_t next = 0; next < std::min(folders.size(), most_folders) && count < most_projects; ++next) {
    if (by_sign.empty()) by_sign = options_by_sign(inputs, start, fold_path(join_path(start, folders[next])));
    std::error_code ignored;
    std::vector<FolderEntry> entries = files->list(join_path(start, folders[next]), ignored);
    std::ranges::sort(entries, {}, &FolderEntry::name);
    for (const FolderEntry& entry : entries) {
      const std::string path = join_path(folders[next], entry.name);
      if (entry.kind == FileKind::folder && !entry.name.starts_with('.')) folders.push_back(path);
      if (entry.kind == FileKind::file && has_project_name(inputs, path) && count++ < most_projects)
        add_listed(found, format("`--project {}`", path), " or ");
    }
  }
  return found.empty() ? by_sign : found;
}

/// For a hint: the nearest folder with a sign, here or above.
std::string signed_above(const Inputs& inputs, const std::string& start) {
  std::string found;
  for (std::string_view folder = start; found.empty() && folder.size() > 1; folder = folder_of(folder))
    found = options_by_sign(inputs, start, std::string(folder));
  return found;
}

}  // namespace

std::span<const FrontEnd* const> front_ends_of(const Inputs& inputs) {
  return inputs.front_ends.empty() ? built_in_front_ends() : inputs.front_ends;
}

const FrontEnd& find_front_end(const Inputs& inputs, std::string_view name, const Origin& named_at) {
  std::vector<std::string_view> names;
  for (const FrontEnd* front_end : front_ends_of(inputs)) {
    if (front_end->name == name) return *front_end;
    names.push_back(front_end->name);
  }
  fail(format("unknown kind of project `{}`", name), {named_at}, hint_among(name, names));
}

const FrontEnd& declared_front_end(const Inputs& inputs, const Node& project_file) {
  const Node* name = given_text(project_file, "as");
  return name != nullptr ? find_front_end(inputs, name->text(), name->origin)
                         : *front_ends_of(inputs).front();
}

const FrontEnd* claiming_front_end(const Inputs& inputs, const Loader& loader, const FileName& file) {
  if (file.name == project_file_name) return nullptr;
  for (const FrontEnd* front_end : front_ends_of(inputs)) {
    if (std::ranges::find(front_end->markers, file.name) != front_end->markers.end()) return front_end;
  }
  for (const FrontEnd* front_end : front_ends_of(inputs)) {
    if (front_end->claims != nullptr && front_end->claims(loader, file)) return front_end;
  }
  return nullptr;
}

ProjectLocation find_project(const Inputs& inputs) {
  const auto files = files_of(inputs);
  const std::string start = directory_of(inputs);
  if (inputs.project) {
    const std::string& name = *inputs.project;
    const std::string path = join_path(start, name);
    const FileKind kind = kind_of_project(*files, path);
    if (kind == FileKind::missing) fail(format("there is no project at {}", name));
    if (kind == FileKind::file)
      return {real_folder(*files, std::string(folder_of(path)), name), std::string(base_name(path))};
    if (auto found = project_in(inputs, path, name)) return *found;
    if (inputs.front_end) return {real_folder(*files, path, name)};
    const FrontEnd* likely = likely_front_end(inputs, path);
    fail(format("the folder {} has no {}", name, listed_project_names(inputs)), {},
         format("`--as {}` says which program's files it holds", likely != nullptr ? likely->name : "NAME"));
  }
  for (std::string folder = start;; folder = std::string(folder_of(folder))) {
    if (auto found = project_in(inputs, folder, folder)) return *found;
    if (folder == "/" || folder.empty()) break;
  }
  if (inputs.front_end) return {real_folder(*files, start, start)};
  std::string meant = inputs.shows_all_tracked ? "" : projects_below(inputs, start);
  if (meant.empty()) meant = signed_above(inputs, start);
  fail(format("there is no {} here or above", listed_project_names(inputs)), {},
       meant.empty() ? "name the files to read, or a project with --project"
                     : format("did you mean {}?", meant));
}

bool has_project_name(const Inputs& inputs, std::string_view path) {
  const std::vector<std::string_view> names = project_names(inputs);
  return std::ranges::find(names, base_name(path)) != names.end();
}

std::vector<std::string> find_boundary(const Inputs& inputs, const std::string& folder) {
  const auto files = files_of(inputs);
  std::vector<std::string> boundary{find_work_tree(*files, folder).value_or(folder)};
  for (const std::string& allowed : inputs.allowed)
    boundary.push_back(real_folder(*files, join_path(directory_of(inputs), allowed), allowed));
  for (const std::string& text : inputs.mapped) {
    std::error_code error;  // If it is missing, so are the files that are looked for in it.
    std::string target =
        files->real_path(join_path(directory_of(inputs), parse_mapped_path(text).target), error);
    if (!error && !is_within(target, boundary.front())) boundary.push_back(std::move(target));
  }
  return boundary;
}

}  // namespace lamina
