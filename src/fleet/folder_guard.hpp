#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <string>
#include <unordered_set>
#include <vector>

#include "fleet/fleet.hpp"

namespace lamina {

/// Keeps an output folder's files apart from a project's own.
///
/// It stands between the project and its files, and notes each attempt to read in that folder. Asking the
/// loader afterwards would miss the files that do not parse, and those that are looked for and not yet there.
/// The folder is listed as it will be, so an include's glob is caught before its matches exist.
class FolderGuard final : public FileSystem {
 public:
  /// `path` is absolute, and need not exist. `name` is for messages.
  FolderGuard(std::shared_ptr<const FileSystem> files, const std::string& path, std::string name);

  /// Names the files to be written, by their paths from the folder, before other threads start. Fails if one
  /// fits a layer's pattern, or would be taken for a host's facts.
  void protect(const Fleet& fleet, std::vector<std::string> targets);
  /// Fails if the project has tried to read one of those files.
  void check() const;

  [[nodiscard]] bool was_read(const std::string& file) const;
  /// With its links resolved.
  [[nodiscard]] const std::string& folder() const { return folder_; }

  std::string read(const std::string& path, std::size_t limit, Access access,
                   std::error_code& error) const override;
  std::string real_path(const std::string& path, std::error_code& error) const override;
  std::vector<FolderEntry> list(const std::string& folder, std::error_code& error) const override;
  [[nodiscard]] FileKind kind(const std::string& path) const override { return files_->kind(path); }

 private:
  [[nodiscard]] std::string resolve(const std::string& path) const;
  void note(std::string_view path) const;
  void check_pattern(const std::string& pattern, const std::string& project) const;
  [[noreturn]] void refuse(std::string_view file, std::string_view why) const;

  std::shared_ptr<const FileSystem> files_;
  std::string folder_;
  std::string name_;
  bool is_new_;
  std::vector<std::string> targets_;                               ///< sorted
  std::map<std::string, std::map<std::string, FileKind>> future_;  ///< what the targets add to each folder
  mutable std::mutex mutex_;
  mutable std::unordered_set<std::string> read_;
  mutable std::atomic<bool> suspect_ = true;  ///< `read_` may hold a target
};

}  // namespace lamina
