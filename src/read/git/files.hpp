#pragma once

#include <compare>
#include <exception>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "read/file_system.hpp"
#include "read/git/listing.hpp"

namespace lamina {

/// The disk as it would be with a git tree checked out, submodules included, so that names and boundaries are
/// those of the work tree. What git does not keep (ignored files, all outside the work tree) is the disk's
/// own.
///
/// As with a checkout, a file that git finds unchanged stays as it is on the disk, and git converts the
/// others by their attributes. That is also quick: git takes longer to find a small file than lamina takes to
/// render its host.
class GitFiles final : public FileSystem {
 public:
  /// Something that git does not hold, and that was read.
  struct DiskRead {
    enum class Why : std::uint8_t { untracked, outside };
    Why why;
    std::string path;  ///< of the file, or of the ignored folder that holds it

    auto operator<=>(const DiskRead&) const = default;  // NOLINT(modernize-use-nullptr)
  };

  /// `work_tree` is a real path.
  GitFiles(const std::string& work_tree, const GitTree& tree);
  ~GitFiles() override;

  /// Lets this real path come from the disk, if the tree lacks it. No other thread may be using this.
  void borrow(const std::string& path);

  std::string read(const std::string& path, std::size_t limit, Access access,
                   std::error_code& error) const override;
  std::string real_path(const std::string& path, std::error_code& error) const override;
  std::vector<FolderEntry> list(const std::string& folder, std::error_code& error) const override;
  [[nodiscard]] FileKind kind(const std::string& path) const override;
  [[nodiscard]] bool is_submodule(const std::string& path) const override;

  /// Whether the tree itself has this path, whose folders are no links.
  [[nodiscard]] bool holds(const std::string& path) const;
  /// Whether git knows this to be a plain file that is the same in another revision or, for null, on the
  /// disk.
  [[nodiscard]] bool shares(const std::string& path, const GitFiles* other) const;
  [[nodiscard]] std::set<DiskRead> disk_reads() const;
  /// Fails if git has failed. That says nothing about the tree, so it must not pass for a host's fault.
  void check() const;

 private:
  struct Repository;
  struct Found;

  [[nodiscard]] const GitListing::Item* top_item(std::string_view path) const;
  [[nodiscard]] Repository& submodule(const Repository& parent, std::string_view name) const;
  [[nodiscard]] Found look_at(const std::string& path, Repository& repository) const;
  [[nodiscard]] Found resolve(const std::string& path, bool follow_last, std::error_code& error) const;
  [[nodiscard]] Found walk(std::string_view path, bool follow_last, std::error_code& error) const;
  [[nodiscard]] std::string link_target(const Found& link, std::error_code& error) const;
  [[nodiscard]] std::string read_blob(const Found& file, std::size_t limit, std::error_code& error) const;
  void remember_fault(std::error_code& error) const;

  std::shared_ptr<const FileSystem> disk_ = disk();
  std::unique_ptr<Repository> top_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, std::unique_ptr<Repository>> submodules_;   ///< by path
  mutable std::unordered_map<std::string_view, std::string> link_targets_;  ///< by id
  mutable std::set<DiskRead> disk_reads_;
  mutable std::exception_ptr fault_;
};

}  // namespace lamina
