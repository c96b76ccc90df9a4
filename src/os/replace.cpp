#include "os/replace.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

#include "os/system.hpp"

namespace lamina::os {
namespace {

Descriptor open_folder(int parent, const std::string& name, int flags = 0) {
  Descriptor folder(openat(parent, name.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC | flags));
  if (!folder.is_open() && errno == ELOOP) errno = ENOTDIR;
  require(folder.is_open());
  return folder;
}

void take_permissions(const std::string& path, const struct stat& old, const Descriptor& file) {
  constexpr auto same_owner = static_cast<uid_t>(-1);
  const bool has_owner = fchown(file.get(), old.st_uid, old.st_gid) == 0;
  const bool has_group = has_owner || fchown(file.get(), same_owner, old.st_gid) == 0;
  mode_t mode = old.st_mode & (has_owner ? 07777U : 0777U);
  // What was granted to one group must not pass to another.
  if (!has_group) mode &= ~mode_t{S_IRWXG} | (mode & S_IRWXO) << 3U;
  copy_access_list(path, file);
  // Some file systems have one mode for all files, and refuse any other.
  require(fchmod(file.get(), mode) == 0 || errno == EPERM || errno == ENOTSUP);
}

}  // namespace

FileBatch::FileBatch(std::string folder)
    : path_(std::move(folder)), folder_(open_folder(AT_FDCWD, path_)), staging_(folder_) {}

FileBatch::Ticket FileBatch::stage(const std::string& file, std::string_view text) {
  auto [ticket, staged] = staging_.create();
  try {
    require(!write_all(staged.get(), text));
    struct stat old {};
    if (fstatat(folder_.get(), file.c_str(), &old, AT_SYMLINK_NOFOLLOW) == 0 && S_ISREG(old.st_mode))
      take_permissions(path_ + '/' + file, old, staged);
    prepare_for_sync(staged);
    if (ticket == 0) first_ = Descriptor(fcntl(staged.get(), F_DUPFD_CLOEXEC, 0));
    require(!staged.close());
  } catch (const std::system_error&) {
    staging_.discard(ticket);  // on a full disk, the next file may fit in its room
    throw;
  }
  return ticket;
}

void FileBatch::sync() {
  if (staging_.created() == 1 && first_.is_open()) return sync_file(first_);
  sync_file_system(folder_);
}

void FileBatch::move(Ticket ticket, const std::string& file) const {
  Descriptor subfolder;
  const Descriptor* parent = &folder_;
  std::size_t start = 0;
  for (std::size_t slash = 0; (slash = file.find('/', start)) != std::string::npos; start = slash + 1) {
    const std::string name = file.substr(start, slash - start);
    require(mkdirat(parent->get(), name.c_str(), 0777) == 0 || errno == EEXIST);
    subfolder = open_folder(parent->get(), name, O_NOFOLLOW);
    parent = &subfolder;
  }
  staging_.move(ticket, *parent, file.substr(start));
}

void replace_file(const std::string& path, std::string_view text) {
  const std::filesystem::path real = std::filesystem::canonical(path);
  FileBatch batch(real.parent_path());
  const FileBatch::Ticket ticket = batch.stage(real.filename(), text);
  batch.sync();
  batch.move(ticket, real.filename());
}

}  // namespace lamina::os
