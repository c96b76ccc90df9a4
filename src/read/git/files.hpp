#pragma once

#include <compare>
#include <exception>
#include <mutex>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "read/file_system.hpp"
#include "read/git/blobs.hpp"
#include "read/git/listing.hpp"

namespace lamina {

/// The disk as it would be with a git tree checked out, so that names and boundaries are those of the work
/// tree. What git does not keep (ignored files, submodules, all outside the work tree) is the disk's own.
///
/// As with a checkout, a file that git finds unchanged stays as it is on the disk, and git converts the
/// others by their attributes. That is also quick: git takes longer to find a small file than lamina takes to
/// render its host.
class GitFiles final : public FileSystem {
 public:
  /// Something that git does not hold, and that was read.
  struct DiskRead {
    enum class Why : std::uint8_t { untracked, submodule, outside };
    Why why;
    std::string path;  ///< of the file, or of the ignored folder or the submodule that holds it

    auto operator<=>(const DiskRead&) const = default;  // NOLINT(modernize-use-nullptr)
  };

  /// `work_tree` is a real path. The `named` real paths come from the disk too, if the tree lacks them.
  GitFiles(const std::string& work_tree, const std::string& tree, const std::vector<std::string>& named);

  std::string read(const std::string& path, std::size_t limit, Access access,
                   std::error_code& error) const override;
  std::string real_path(const std::string& path, std::error_code& error) const override;
  std::vector<FolderEntry> list(const std::string& folder, std::error_code& error) const override;
  [[nodiscard]] FileKind kind(const std::string& path) const override;

  /// Whether the tree itself has this path, whose folders are no links.
  [[nodiscard]] bool holds(const std::string& path) const;
  [[nodiscard]] std::set<DiskRead> disk_reads() const;
  /// Fails if git has failed. That says nothing about the tree, so it must not pass for a host's fault.
  void check() const;

 private:
  struct Found;

  [[nodiscard]] std::optional<std::string_view> inside(std::string_view path) const;
  [[nodiscard]] Found look_at(const std::string& path) const;
  [[nodiscard]] Found resolve(const std::string& path, bool follow_last, std::error_code& error) const;
  [[nodiscard]] Found walk(std::string_view path, bool follow_last, std::error_code& error) const;
  [[nodiscard]] std::string link_target(const Found& link, std::error_code& error) const;
  [[nodiscard]] std::string read_blob(const Found& file, std::size_t limit, std::error_code& error) const;
  [[nodiscard]] DiskRead why_from_disk(const std::string& path) const;
  void note_if_submodule(std::string_view folder) const;
  void remember_fault(std::error_code& error) const;

  std::string work_tree_;
  std::shared_ptr<const FileSystem> disk_ = disk();
  GitListing listing_;
  mutable GitBlobs blobs_;
  mutable std::mutex mutex_;
  mutable std::unordered_map<std::string_view, std::string> link_targets_;  ///< by id
  mutable std::set<DiskRead> disk_reads_;
  mutable std::exception_ptr fault_;
};

}  // namespace lamina
