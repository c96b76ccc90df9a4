#include "report/lint/other_projects.hpp"

#include <algorithm>
#include <utility>

#include "fleet/map_hosts.hpp"
#include "fleet/project_search.hpp"
#include "read/overlay.hpp"
#include "read/paths.hpp"

namespace lamina::audit {
namespace {

/// The search goes no deeper once it has seen this many, since `--allow` may name a whole disk.
constexpr std::size_t most_searched_folders = 20000;

bool is_worth_searching(const FileSystem& files, const std::string& folder) {
  const std::string_view name = base_name(folder);
  if (name == "node_modules" || (name.starts_with('.') && name != ".github")) return false;
  std::error_code error;
  return files.real_path(folder, error) == folder;
}

std::string text_or_nothing(const FileSystem& files, const std::string& path) {
  std::error_code error;
  return files.read(path, limits::mebibyte, FileSystem::Access::strict, error);
}

/// `--project` may name a file of any name. Such files lie side by side, or have our name in theirs.
bool is_project_file(const Fleet& fleet, const std::string& path) {
  const std::string_view name = base_name(path);
  if (name == project_file_name) return true;
  if (!name.ends_with(".yaml") && !name.ends_with(".yml")) return false;
  const Document* own = fleet.project_document();
  const bool is_beside_renamed = own != nullptr && base_name(own->source->path) != project_file_name &&
                                 folder_of(own->source->path) == folder_of(path);
  if (!is_beside_renamed && name.find("lamina") == std::string_view::npos) return false;
  const std::string text = '\n' + text_or_nothing(fleet.workspace().files(), path);
  return text.find("\nlayers:") != std::string::npos || text.find("\nas:") != std::string::npos;
}

/// The real paths of a layer and of all that it includes.
std::vector<std::string> paths_behind(const Fleet& fleet, const FileName& file) {
  const FileSystem& files = fleet.workspace().files();
  std::vector<std::string> paths{real_path_so_far(files, file.path)};
  try {
    DocumentPtr document = fleet.model().read_unloaded(file);
    if (document == nullptr) document = fleet.loader().load(file, fleet.model().facts_format().syntax, {});
    if (document == nullptr) return paths;
    for (const Document* part : with_includes({document})) {
      if (part != document.get()) paths.push_back(real_path_so_far(files, part->source->path));
    }
  } catch (const Failure&) {
    return paths;  // It is broken, or is no YAML.
  }
  return paths;
}

}  // namespace

std::vector<std::string> files_of_repository(const Fleet& fleet, const Inputs& inputs) {
  const FileSystem& files = fleet.workspace().files();
  const std::string& start = fleet.workspace().folder();
  // Named files outside a work tree may lie anywhere, such as in a home folder.
  const bool goes_down = fleet.is_project() || find_work_tree(files, start).has_value();
  const std::vector<std::string> roots = find_boundary(inputs, start);
  std::vector<std::string> folders = roots;
  std::vector<std::string> found;
  for (std::size_t seen = 0; !folders.empty() && seen < most_searched_folders;) {
    seen += folders.size();
    for (const std::string& folder : std::exchange(folders, {})) {
      std::error_code ignored;
      const std::vector<FolderEntry> entries = files.list(folder, ignored);
      if (std::ranges::find(entries, ".git", &FolderEntry::name) != entries.end() &&
          std::ranges::find(roots, folder) == roots.end() && !is_within(start, folder))
        continue;
      for (const FolderEntry& entry : entries) {
        std::string path = join_path(folder, entry.name);
        if (entry.kind == FileKind::file) {
          found.push_back(std::move(path));
        } else if (entry.kind == FileKind::folder && goes_down && is_worth_searching(files, path)) {
          folders.push_back(std::move(path));
        }
      }
    }
  }
  return found;
}

OtherProjects::OtherProjects(const Fleet& fleet, const Inputs& inputs,
                             const std::vector<std::string>& repository, const Schedule& schedule)
    : fleet_(fleet) {
  const FileSystem& files = fleet.workspace().files();
  Inputs plain;
  plain.allowed = find_boundary(inputs, fleet.workspace().folder());
  plain.mapped = inputs.mapped;
  plain.front_ends = inputs.front_ends;
  plain.file_system = inputs.file_system;
  plain.directory = inputs.directory;

  std::map<std::string, Inputs> projects;  // in order, so that messages do not depend on the listing
  for (const std::string& path : repository) {
    if (is_project_file(fleet, path)) projects.emplace(path, plain).first->second.project = path;
    for (const FrontEnd* front_end : front_ends_of(inputs)) {
      for (const std::string_view marker : front_end->markers) {
        if (!path.ends_with(marker) || !path.ends_with('/' + std::string(marker))) continue;
        Inputs& its = projects.emplace(path, plain).first->second;
        its.project = path.substr(0, path.size() - marker.size());
        its.front_end = std::string(front_end->name);
      }
    }
  }
  if (const Document* own = fleet.project_document()) projects.erase(own->source->path);
  if (projects.empty()) return;
  for (const Rulebook& book : fleet.model().rulebooks()) {
    if (book.document != nullptr) projects.erase(real_path_so_far(files, book.document->source->path));
  }
  for (const auto& [path, its] : projects) {
    const bool is_alike = its.front_end == fleet.front_end().name;
    const bool is_own_marker =
        is_alike && fleet.is_project() && fold_path(its.project.value_or("")) == fleet.workspace().folder();
    if (!is_own_marker && !fleet.model().is_vendored(path)) add(path, its, is_alike, schedule);
  }
}

void OtherProjects::add(const std::string& file, const Inputs& its_inputs, bool is_alike,
                        const Schedule& schedule) {
  try {
    const Fleet other(its_inputs);
    const bool describes_this_one = fleet_.is_project() && fleet_.project_document() == nullptr &&
                                    &other.front_end() == &fleet_.front_end() &&
                                    other.workspace().folder() == fleet_.workspace().folder();
    if (describes_this_one) return;
    std::vector<FileName> layers;
    for (const std::string& pattern : other.model().patterns()) {
      for (FileName& layer : other.workspace().glob(pattern, {})) layers.push_back(std::move(layer));
    }
    if (const auto& inventory = other.own_inventory()) layers.push_back(*inventory);
    using Paths = std::vector<std::string>;
    map_hosts<Paths>(
        layers.size(), schedule, [&](std::size_t index) { return paths_behind(other, layers[index]); },
        [&](Paths& paths) {
          for (std::string& path : paths) reached_.emplace(std::move(path), file);
        });
  } catch (const Failure&) {
    // Another program's project may only lack an option, and seldom shares files with this one.
    if (its_inputs.front_end && !is_alike) return;
    const bool reaches_out =
        text_or_nothing(fleet_.workspace().files(), file).find("../") != std::string::npos;
    unknown_.emplace(reaches_out ? "/" : folder_of(file), file);
  }
  if (first_.empty()) first_ = file;
}

std::string OtherProjects::user_of(const std::string& path) const {
  if (const auto found = reached_.find(path); found != reached_.end()) return found->second;
  for (const auto& [folder, file] : unknown_) {
    if (is_within(path, folder)) return file;
  }
  return fleet_.is_project() && !is_within(path, fleet_.workspace().folder()) ? first_ : "";
}

}  // namespace lamina::audit
