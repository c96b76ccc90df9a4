#include "frontends/ansible/vars_folder.hpp"

#include <algorithm>
#include <array>

#include "read/paths.hpp"
#include "value/format.hpp"

namespace lamina::ansible {
namespace {

/// Links can make a folder endlessly deep.
constexpr std::size_t deepest_vars_folder = 30;

std::shared_ptr<const std::vector<FolderEntry>> recall_entries(const Workspace& workspace,
                                                               const FileName& folder) {
  using Entries = std::vector<FolderEntry>;
  return workspace.recall<Entries>(folder, "sorted entries", [&] {
    const auto entries = std::make_shared<const Entries>(workspace.list(folder, {}));
    return Made<Entries>{entries, entries->size() * 2 * sizeof(FolderEntry)};
  });
}

}  // namespace

bool is_no_data(std::string_view name) {
  constexpr auto endings =
      std::to_array<std::string_view>({"~", ".md", ".txt", ".rst", ".bak", ".orig", ".swp", ".example",
                                       ".sample", ".dist", ".template", ".j2"});
  return name.starts_with('.') || name.starts_with("README") ||
         std::ranges::any_of(endings, [&](std::string_view ending) { return name.ends_with(ending); });
}

VarsFolder::VarsFolder(const Workspace& workspace, FileName folder,
                       const std::vector<std::string>& extensions)
    : workspace_(workspace),
      folder_(std::move(folder)),
      extensions_(extensions),
      entries_(recall_entries(workspace, folder_)) {
  if (entries_->empty()) workspace.reject_broken_folder(workspace.locate_in(folder_, "*"), {});
}

std::vector<FileName> VarsFolder::files_for(std::string_view name, std::vector<Passed>* passed) const {
  std::vector<FileName> files;
  if (entries_->empty() || name.starts_with('/')) return files;
  if (const std::string_view inner = folder_of(name); !inner.empty())
    return VarsFolder(workspace_, workspace_.locate_in(folder_, inner), extensions_)
        .files_for(base_name(name), passed);

  std::string chosen;
  for (std::size_t at = 0; at <= extensions_.size() && (chosen.empty() || passed != nullptr); ++at) {
    std::string candidate(name);
    if (at > 0)
      candidate.append(extensions_[at - 1].find('.') == std::string::npos ? "." : "")
          .append(extensions_[at - 1]);
    const auto entry = std::partition_point(entries_->begin(), entries_->end(),
                                            [&](auto& one) { return one.name < candidate; });
    if (entry == entries_->end() || entry->name != candidate) continue;
    FileName file = workspace_.locate_in(folder_, candidate);
    if (!chosen.empty()) {
      passed->push_back({std::move(file), chosen});
    } else if (entry->kind == FileKind::folder) {
      chosen = candidate + '/';
      add_folder(file, 0, files, passed);
    } else {
      chosen = std::move(candidate);
      files.push_back(std::move(file));
    }
  }
  return files;
}

void VarsFolder::add_folder(const FileName& folder, std::size_t depth, std::vector<FileName>& files,
                            std::vector<Passed>* passed) const {
  if (depth == deepest_vars_folder)
    fail(format("the folders of {} nest too deeply; a link may form a loop", folder.name));
  for (const auto& [name, kind] : workspace_.list(folder, {})) {
    if (name.starts_with('.') || name.ends_with('~')) continue;
    const bool has_extension = !extension_of(name).empty();
    FileName file = workspace_.locate_in(folder, name);
    if (kind != FileKind::folder) {
      if (!has_extension || owner_of(name) != name) files.push_back(std::move(file));
    } else if (!has_extension) {
      add_folder(file, depth + 1, files, passed);
    } else if (passed != nullptr) {
      passed->push_back({std::move(file)});
    }
  }
}

std::string_view VarsFolder::owner_of(std::string_view entry) const {
  const std::string_view extension = extension_of(entry);
  const bool is_valid = std::find(extensions_.begin(), extensions_.end(), extension) != extensions_.end();
  return entry.substr(0, entry.size() - (is_valid ? extension.size() : 0));
}

}  // namespace lamina::ansible
