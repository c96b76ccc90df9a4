#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace lamina {

/// The path that `-` stands for.
inline constexpr std::string_view standard_input = "/dev/stdin";

enum class FileKind : std::uint8_t { missing, file, folder };

struct FolderEntry {
  std::string name;
  FileKind kind;  ///< of its target, for a link
};

/// Where files come from: the disk, a git revision, a Salt file server. Paths are absolute.
/// Any thread may call it.
class FileSystem {
 public:
  /// `strict` is for files that a project names: a link as the last component gives
  /// too_many_symbolic_link_levels, so that the caller can check its target, and a pipe or device gives
  /// not_supported.
  enum class Access : std::uint8_t { strict, anything };

  virtual ~FileSystem() = default;

  /// Errors include no_such_file_or_directory, is_a_directory and, past `limit`, file_too_large.
  virtual std::string read(const std::string& path, std::size_t limit, Access access,
                           std::error_code& error) const = 0;
  /// With every link, `.` and `..` resolved.
  virtual std::string real_path(const std::string& path, std::error_code& error) const = 0;
  /// In any order, without `.` and `..`.
  virtual std::vector<FolderEntry> list(const std::string& folder, std::error_code& error) const = 0;
  /// Follows links.
  [[nodiscard]] virtual FileKind kind(const std::string& path) const = 0;
  /// Text that any later change to a file, or to a folder's names, will alter. Empty if that cannot be
  /// promised. Follows links.
  [[nodiscard]] virtual std::string version(const std::string& /*path*/) const { return {}; }
  /// Whether a revision has a submodule at this real path. To look inside is a fault if the clone lacks it.
  [[nodiscard]] virtual bool is_submodule(const std::string& /*path*/) const { return false; }
  /// Whether Salt has already run a settings file's Jinja, so that what looks like more of it is text.
  [[nodiscard]] virtual bool renders_settings() const { return false; }
};

std::shared_ptr<const FileSystem> disk();
/// The same, with versions. It is for a process that makes many runs.
std::shared_ptr<const FileSystem> versioned_disk();

}  // namespace lamina
