#include "fleet/private_files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>

#include "os/descriptor.hpp"
#include "read/file_system.hpp"
#include "read/paths.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

constexpr int folder_flags = O_RDONLY | O_DIRECTORY | O_CLOEXEC;

std::error_code last_system_error() { return {errno, std::generic_category()}; }

/// Names no file, so that hosts which fail alike are reported together.
[[noreturn]] void fail_to_write(const std::string& folder, std::error_code error) {
  fail(format("cannot write to `{}`: {}", folder, error.message()));
}

}  // namespace

PrivateFiles::PrivateFiles(std::string path, std::string name)
    : path_(std::move(path)), name_(std::move(name)), folder_(open(path_.c_str(), folder_flags)) {
  if (folder_ < 0) {
    if (errno != ENOENT) fail_to_write(name_, last_system_error());
    return;
  }
  std::error_code error;
  for (FolderEntry& entry : disk()->list(path_, error)) found_.push_back(std::move(entry.name));
  if (error) {
    close(folder_);
    fail_to_write(name_, error);
  }
  std::sort(found_.begin(), found_.end());
}

PrivateFiles::~PrivateFiles() {
  if (!staging_.empty()) unlinkat(folder_, staging_.c_str(), AT_REMOVEDIR);
  if (folder_ >= 0) close(folder_);
}

bool PrivateFiles::had(const std::string& file) const {
  return std::binary_search(found_.begin(), found_.end(), file);
}

bool PrivateFiles::holds(const std::string& file, std::string_view text, std::string& buffer) const {
  if (!had(file)) return false;
  const os::Descriptor old(openat(folder_, file.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  if (!old.is_open()) return false;
  buffer.resize(text.size());
  struct stat status {};
  return fstat(old.get(), &status) == 0 && S_ISREG(status.st_mode) && status.st_size == std::ssize(text) &&
         read(old.get(), buffer.data(), buffer.size()) == std::ssize(text) && buffer == text;
}

void PrivateFiles::create_folder() {
  std::error_code error;
  std::filesystem::create_directories(path_, error);
  if (error) fail_to_write(name_, error);
  folder_ = open(path_.c_str(), folder_flags);
  if (folder_ < 0) fail_to_write(name_, last_system_error());
}

// Temporary files go in a small folder of their own: making and removing their names among thousands of
// others is much of the kernel's work.
std::string PrivateFiles::name_temporary() {
  const std::scoped_lock lock(mutex_);
  if (folder_ < 0) create_folder();
  if (staging_.empty()) {
    std::string path = join_path(path_, ".lamina-XXXXXX");
    if (mkdtemp(path.data()) == nullptr) fail_to_write(name_, last_system_error());
    staging_ = base_name(path);
  }
  return format("{}/{}.tmp", staging_, next_temporary_++);
}

void PrivateFiles::replace(const std::string& file, std::string_view text) {
  const std::string temporary = name_temporary();
  const int descriptor =
      openat(folder_, temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (descriptor < 0) fail_to_write(name_, last_system_error());
  std::error_code error = os::write_all(descriptor, text);
  if (close(descriptor) != 0 && !error) error = last_system_error();
  if (!error && renameat(folder_, temporary.c_str(), folder_, file.c_str()) != 0) error = last_system_error();
  if (!error) return;
  unlinkat(folder_, temporary.c_str(), 0);
  fail_to_write(name_, error);
}

void PrivateFiles::remove_if_new(const std::string& file) const {
  if (folder_ >= 0 && !had(file)) unlinkat(folder_, file.c_str(), 0);
}

}  // namespace lamina
