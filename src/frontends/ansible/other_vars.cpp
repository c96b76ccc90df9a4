#include "frontends/ansible/other_vars.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "read/paths.hpp"

namespace lamina::ansible {
namespace {

constexpr std::size_t deepest_other_vars = 12;

/// A vars folder in these is for the tests of what was installed.
constexpr auto installed_folders = std::to_array<std::string_view>(
    {"roles", "collections", "ansible_collections", "molecule", "node_modules", "site-packages"});
constexpr auto usual_sources =
    std::to_array<std::string_view>({"hosts", "hosts.ini", "hosts.yaml", "hosts.yml", "inventory",
                                     "inventory.ini", "inventory.yaml", "inventory.yml"});

class OtherVarsSearch {
 public:
  explicit OtherVarsSearch(const Layout& layout) : layout_(layout), workspace_(layout.files.workspace()) {
    for (const Base& base : layout.bases) {
      seen_.insert(real_path(base.group_vars.folder()));
      seen_.insert(real_path(base.host_vars.folder()));
    }
  }

  void search(const FileName& folder, std::size_t depth) {
    const std::vector<FolderEntry> entries = list(folder);
    // Another repository is not this one's concern.
    if (depth > 0 && std::ranges::count(entries, ".git", &FolderEntry::name) > 0) return;
    bool has_vars = false;
    for (const auto& [name, kind] : entries) {
      if (kind != FileKind::folder || name.starts_with('.') ||
          std::ranges::count(installed_folders, name) > 0)
        continue;
      const FileName inner = workspace_.locate_in(folder, name);
      if (workspace_.files().is_submodule(inner.path)) continue;
      if (name == "group_vars" || name == "host_vars") {
        if (!seen_.insert(real_path(inner)).second) continue;
        has_vars = true;
        add_vars(inner, name == "host_vars");
      } else if (depth < deepest_other_vars && real_path(inner) == inner.path) {
        search(inner, depth + 1);
      }
    }
    for (const auto& [name, kind] : entries) {
      if (has_vars && kind == FileKind::file && std::ranges::count(usual_sources, name) > 0)
        add(workspace_.locate_in(folder, name), {});
    }
  }

  std::vector<UnseenLayer> layers;

 private:
  using Reach = decltype(UnseenLayer::may_reach);

  [[nodiscard]] std::string real_path(const FileName& file) const {
    std::error_code ignored;
    return workspace_.files().real_path(file.path, ignored);
  }

  [[nodiscard]] std::vector<FolderEntry> list(const FileName& folder) const {
    try {
      return workspace_.list(folder, {});
    } catch (const Failure&) {
      return {};  // No host of this run needs it.
    }
  }

  void add_vars(const FileName& folder, bool is_of_hosts) {
    try {
      const VarsFolder vars(workspace_, folder, layout_.settings.vars_extensions);
      std::set<std::string> owners;
      for (const FolderEntry& entry : vars.entries()) {
        if (!is_no_data(entry.name)) owners.emplace(vars.owner_of(entry.name));
      }
      for (const std::string& owner : owners) {
        for (const FileName& file : vars.files_for(owner)) add(file, reach_of(owner, is_of_hosts));
      }
    } catch (const Failure&) {
      return;  // No host of this run needs it.
    }
  }

  [[nodiscard]] Reach reach_of(const std::string& owner, bool is_host) const {
    return [&groups = layout_.groups, owner, is_host](const Host& host) {
      if (is_host) return host.name == owner;
      const Member* member = groups.find_host(host.name);
      return member != nullptr &&
             (owner == "all" || std::ranges::count(groups.names_of_groups(*member), owner) > 0);
    };
  }

  void add(const FileName& file, Reach reach) {
    if (!layout_.omissions.has(file.name) && workspace_.allows(real_path(file)))
      layers.push_back({file.name, std::move(reach)});
  }

  const Layout& layout_;
  const Workspace& workspace_;
  std::set<std::string> seen_;  ///< the real paths of vars folders
};

}  // namespace

std::vector<UnseenLayer> find_other_vars(const Layout& layout) {
  if (!layout.settings.reads_vars_folders) return {};
  OtherVarsSearch search(layout);
  search.search({"", layout.files.workspace().folder()}, 0);
  return std::move(search.layers);
}

}  // namespace lamina::ansible
