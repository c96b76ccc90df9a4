#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <shared_mutex>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "read/file_system.hpp"
#include "read/recall.hpp"
#include "value/failure.hpp"
#include "value/limits.hpp"

namespace lamina {

/// A file that may or may not exist.
struct FileName {
  std::string name;            ///< for users: relative to the workspace's folder, with `.` and `..` folded
  std::string path;            ///< absolute, with its folder's links resolved but not its own
  bool named_by_user = false;  ///< on the command line, so free of the boundary, and maybe a pipe
};

/// The files of one run: how names are resolved and shown, and which may be read. Any thread may use it.
class Workspace {
 public:
  /// Says, by a file's real path, whether all its values are secret. May be empty.
  using SecretFiles = std::function<bool(const std::string& path)>;

  /// `folder` is the project's, or the working directory, as a real path. An empty `boundary` allows all.
  Workspace(std::shared_ptr<const FileSystem> files, std::string folder, std::vector<std::string> boundary,
            SecretFiles is_secret = {});

  /// From now on, an absolute name at or below `path` leads into `target`. The longest path wins, and then
  /// the first that was given. Only for before other threads use the workspace.
  void map(std::string_view path, const FileName& target);

  /// `name` from the workspace's folder, or from the folder that holds `beside`. Does not expand `~`.
  [[nodiscard]] FileName locate(std::string_view name) const;
  [[nodiscard]] FileName locate(std::string_view name, const FileName& beside) const;
  /// `name` in a folder. If the user named the folder, that goes for this too.
  [[nodiscard]] FileName locate_in(const FileName& folder, std::string_view name) const;
  [[nodiscard]] FileName locate_unmapped(std::string_view name) const;
  /// Where an absolute path leads: itself, unless it is mapped.
  [[nodiscard]] std::string mapped_path(const std::string& path) const;
  /// For an absolute name that was not found: how `--map` could find it from `beside`. Else empty.
  [[nodiscard]] std::string suggest_map(std::string_view name, const FileName& beside) const;

  /// The files that fit a glob (see matches_file_name), in byte order.
  [[nodiscard]] std::vector<FileName> glob(std::string_view pattern, const Origin& asked_at) const;
  [[nodiscard]] std::vector<FileName> glob(std::string_view pattern, const FileName& beside,
                                           const Origin& asked_at) const;

  /// The same, as the glob spells them.
  [[nodiscard]] std::vector<std::string> glob_names(std::string_view pattern, const FileName& beside,
                                                    const Origin& asked_at) const;

  /// Null if there is no such file. Fails, at `asked_at`, if it cannot or may not be read.
  [[nodiscard]] std::shared_ptr<const Source> read(const FileName& file, const Origin& asked_at,
                                                   std::size_t limit = limits::file_bytes) const;
  /// Fails, at `asked_at`, if the folder cannot or may not be read. In byte order; empty if there is none.
  [[nodiscard]] std::vector<FolderEntry> list(const FileName& folder, const Origin& asked_at) const;

  /// What `make` makes of a file or of a folder's names, or made in an earlier run if nothing has changed.
  /// `purpose` tells apart all that is made of one file.
  template <typename T>
  std::shared_ptr<const T> recall(const FileName& file, std::string_view purpose,
                                  const std::function<Made<T>()>& make) const {
    return std::static_pointer_cast<const T>(recall_any(file, purpose, [&] {
      Made<T> made = make();
      return Made<void>{std::move(made.value), made.bytes};
    }));
  }

  /// Its own path, if it is no file or has gone.
  [[nodiscard]] std::string real_path_of(const Source& source) const;
  /// Whether there is anything by this name. A broken link counts, so that reading it can say what is wrong.
  [[nodiscard]] bool exists(const FileName& file) const;
  /// For a file or a glob that found nothing: fails if that is because a folder on its way is a broken link.
  void reject_broken_folder(const FileName& file, const Origin& asked_at) const;
  [[nodiscard]] bool has_folder(const FileName& folder) const;
  /// For the folder in which a pattern looks. Suggests one of a similar name.
  [[noreturn]] void fail_missing_folder(const FileName& folder, const Origin& asked_at,
                                        std::string hint) const;
  /// Suggests a file of a similar name in the same folder.
  [[noreturn]] void fail_missing(const FileName& file, const Origin& asked_at, std::string hint = {}) const;

  [[nodiscard]] bool allows(std::string_view real_path) const;
  [[nodiscard]] const std::string& folder() const { return folder_; }
  [[nodiscard]] const FileSystem& files() const { return *files_; }
  [[nodiscard]] Warnings& warnings() const { return warnings_; }

 private:
  std::shared_ptr<const void> recall_any(const FileName& file, std::string_view purpose,
                                         const std::function<Made<void>()>& make) const;
  [[nodiscard]] std::optional<FileName> find_mapped(std::string_view name) const;
  [[nodiscard]] FileName resolve(std::string_view name, const std::string& path) const;
  [[nodiscard]] std::string suggest_name(const FileName& file) const;
  [[nodiscard]] std::string real_folder(const std::string& folder) const;
  [[nodiscard]] std::string follow_link(const FileName& file, const Origin& asked_at) const;
  void check_boundary(const FileName& file, std::string_view real_path, const Origin& asked_at) const;

  std::shared_ptr<const FileSystem> files_;
  std::string folder_;
  std::vector<std::string> boundary_;
  SecretFiles is_secret_;
  std::map<std::string, FileName, std::greater<>> mapped_;  ///< so a path comes before its parents
  mutable Warnings warnings_;
  mutable std::shared_mutex mutex_;
  mutable std::unordered_map<std::string, std::string> real_folders_;
};

/// For a path whose kind is `missing`: whether it is a link that leads nowhere.
bool is_broken_link(const FileSystem& files, const std::string& path);

/// The git work tree that holds a folder, if any.
std::optional<std::string> find_work_tree(const FileSystem& files, std::string folder);

}  // namespace lamina
