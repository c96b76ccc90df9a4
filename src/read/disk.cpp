#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdlib>

#include "os/system.hpp"
#include "read/file_system.hpp"
#include "read/paths.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

// Taking a large file's pages in one call is several times as fast as a fault for each.
std::string zeroed(std::size_t size) {
  std::string bytes;
  bytes.reserve(size);
  os::expect_writes(bytes.data(), size);
  bytes.resize(size);
  return bytes;
}

std::string read_open_file(int descriptor, std::size_t limit, FileSystem::Access access,
                           std::error_code& error) {
  struct stat status {};
  if (fstat(descriptor, &status) != 0) error = os::last_error();
  const auto expected = static_cast<std::size_t>(S_ISREG(status.st_mode) ? status.st_size : 0);
  if (S_ISDIR(status.st_mode)) {
    error = make_error_code(std::errc::is_a_directory);
  } else if (!S_ISREG(status.st_mode) && access == FileSystem::Access::strict) {
    error = make_error_code(std::errc::not_supported);
  } else if (expected > limit) {
    error = make_error_code(std::errc::file_too_large);
  }
  if (error) return {};

  // With one byte to spare, a single call both reads a file and shows that it ends there.
  std::string bytes = zeroed(expected + 1);
  for (std::size_t size = 0;;) {
    const ssize_t count = ::read(descriptor, bytes.data() + size, bytes.size() - size);
    if (count < 0 && errno == EINTR) continue;
    size += std::max<ssize_t>(count, 0);
    if (count < 0 || size > limit) {
      error = count < 0 ? os::last_error() : make_error_code(std::errc::file_too_large);
      return {};
    }
    if (count == 0 || size == expected) {
      bytes.resize(size);
      return bytes;
    }
    if (size == bytes.size()) bytes.resize(std::min(2 * size + 4096, limit + 1));
  }
}

class Disk : public FileSystem {
 public:
  std::string read(const std::string& path, std::size_t limit, Access access,
                   std::error_code& error) const override {
    error.clear();
    if (path == standard_input) return read_open_file(STDIN_FILENO, limit, access, error);
    const int strictness = access == Access::strict ? O_NOFOLLOW | O_NONBLOCK : 0;
    const os::Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY | strictness));
    if (file.is_open()) return read_open_file(file.get(), limit, access, error);
    error = os::last_error();
    return {};
  }

  std::string real_path(const std::string& path, std::error_code& error) const override {
    const std::unique_ptr<char, void (*)(void*)> real(realpath(path.c_str(), nullptr), &std::free);
    error = real ? std::error_code{} : os::last_error();
    return real ? real.get() : "";
  }

  std::vector<FolderEntry> list(const std::string& folder, std::error_code& error) const override {
    // Not std::filesystem, which takes three times as long over a large folder.
    const std::unique_ptr<DIR, int (*)(DIR*)> listing(opendir(folder.c_str()), &closedir);
    std::vector<FolderEntry> entries;
    while (listing != nullptr) {
      errno = 0;
      const dirent* entry = readdir(listing.get());
      if (entry == nullptr) break;
      const std::string_view name = static_cast<const char*>(entry->d_name);
      if (name == "." || name == "..") continue;
      entries.push_back(
          {std::string(name), entry->d_type == DT_REG ? FileKind::file : kind(join_path(folder, name))});
    }
    error = errno != 0 ? os::last_error() : std::error_code{};
    return entries;
  }

  [[nodiscard]] FileKind kind(const std::string& path) const override {
    struct stat status {};
    if (stat(path.c_str(), &status) != 0) return FileKind::missing;
    return S_ISDIR(status.st_mode) ? FileKind::folder : FileKind::file;
  }
};

/// Whether the clock that gave this time has ticked since, so that another change would get another time.
bool is_settled(std::chrono::nanoseconds time) {
  using namespace std::chrono_literals;
  const bool is_coarse = time % 1s == 0ns;
  return std::chrono::system_clock::now().time_since_epoch() - time > (is_coarse ? 2050ms : 50ms);
}

class VersionedDisk final : public Disk {
 public:
  [[nodiscard]] std::string version(const std::string& path) const override {
    // Opening a pipe would use it up. Opening a file makes a network file system ask its server.
    struct stat status {};
    if (stat(path.c_str(), &status) != 0 || !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode))) return {};
    const os::Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    // Files that the kernel makes up, as in /proc, have no size, and change without a new time.
    if (!file.is_open() || fstat(file.get(), &status) != 0 ||
        (S_ISREG(status.st_mode) && status.st_blocks == 0))
      return {};
    const auto [written, changed] = os::change_times(status);
    if (!is_settled(changed)) return {};
    return format("{} {} {} {} {}", status.st_dev, status.st_ino, status.st_size, written.count(),
                  changed.count());
  }
};

}  // namespace

std::shared_ptr<const FileSystem> disk() { return std::make_shared<Disk>(); }

std::shared_ptr<const FileSystem> versioned_disk() { return std::make_shared<VersionedDisk>(); }

}  // namespace lamina
