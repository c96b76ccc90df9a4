#pragma once

#include <string>
#include <vector>

#include "read/workspace.hpp"

namespace lamina::ansible {

/// Notes and backups, which nobody expects to be read.
bool is_no_data(std::string_view name);

/// One `group_vars` or `host_vars`, which need not exist. Any thread may use it.
class VarsFolder {
 public:
  /// What Ansible passes over though it is there.
  struct Passed {
    FileName file;
    std::string instead;  ///< the name that is read in its place; empty for a folder with a dot in its name
  };

  /// `extensions` outlives it.
  VarsFolder(const Workspace& workspace, FileName folder, const std::vector<std::string>& extensions);

  /// The files that Ansible reads for a group or a host, lowest first.
  [[nodiscard]] std::vector<FileName> files_for(std::string_view name,
                                                std::vector<Passed>* passed = nullptr) const;
  /// The name of an entry less its extension, if that is one for variables.
  [[nodiscard]] std::string_view owner_of(std::string_view entry) const;

  [[nodiscard]] const FileName& folder() const { return folder_; }
  [[nodiscard]] const std::vector<FolderEntry>& entries() const { return *entries_; }

 private:
  void add_folder(const FileName& folder, std::size_t depth, std::vector<FileName>& files,
                  std::vector<Passed>* passed) const;

  const Workspace& workspace_;
  FileName folder_;
  const std::vector<std::string>& extensions_;
  std::shared_ptr<const std::vector<FolderEntry>> entries_;  ///< in byte order
};

}  // namespace lamina::ansible
