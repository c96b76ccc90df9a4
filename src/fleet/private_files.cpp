#include "fleet/private_files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <set>

#include "read/paths.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

/// Its error names no file, so that hosts which fail alike are reported together.
template <typename Work>
auto writing_to(const std::string& folder, const Work& work) {
  try {
    return work();
  } catch (const std::system_error& error) {
    fail(format("cannot write to `{}`: {}", folder, error.code().message()));
  }
}

}  // namespace

PrivateFiles::PrivateFiles(std::string path, std::string name, std::span<const std::string> targets)
    : path_(std::move(path)),
      name_(std::move(name)),
      folder_(open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
  writing_to(name_, [&] {
    os::require(folder_.is_open() || errno == ENOENT);
    if (folder_.is_open()) list(targets);
  });
}

void PrivateFiles::list(std::span<const std::string> targets) {
  std::set<std::string_view> subfolders;
  for (const std::string_view target : targets) {
    if (const std::size_t slash = target.find('/'); slash != std::string_view::npos)
      subfolders.insert(target.substr(0, slash));
  }
  namespace fs = std::filesystem;
  const std::size_t prefix = path_ == "/" ? 1 : path_.size() + 1;
  for (fs::recursive_directory_iterator entry(path_, fs::directory_options::skip_permission_denied), end;
       entry != end; ++entry) {
    found_.push_back(entry->path().native().substr(prefix));
    if (entry.depth() == 0 && !subfolders.contains(found_.back())) entry.disable_recursion_pending();
  }
  std::sort(found_.begin(), found_.end());
}

bool PrivateFiles::had(const std::string& file) const {
  return std::binary_search(found_.begin(), found_.end(), file);
}

bool PrivateFiles::holds(const std::string& file, std::string_view text, std::string& buffer) const {
  if (!had(file)) return false;
  const os::Descriptor old(
      openat(folder_.get(), file.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  if (!old.is_open()) return false;
  buffer.resize(text.size());
  struct stat status {};
  return fstat(old.get(), &status) == 0 && S_ISREG(status.st_mode) && status.st_size == std::ssize(text) &&
         read(old.get(), buffer.data(), buffer.size()) == std::ssize(text) && buffer == text;
}

os::FileBatch& PrivateFiles::batch() {
  const std::scoped_lock lock(mutex_);
  if (!batch_) {
    std::filesystem::create_directories(path_);
    batch_.emplace(path_);
  }
  return *batch_;
}

PrivateFiles::Ticket PrivateFiles::stage(const std::string& file, std::string_view text) {
  return writing_to(name_, [&] { return batch().stage(file, text); });
}

void PrivateFiles::sync() {
  writing_to(name_, [&] { batch().sync(); });
}

void PrivateFiles::move(Ticket ticket, const std::string& file) const {
  writing_to(name_, [&] {
    try {
      batch_->move(ticket, file);
    } catch (const std::system_error& error) {
      if (error.code() != std::errc::not_a_directory) throw;
      fail(format("cannot write to `{}`: a part of that path is a file or a link",
                  fold_path(join_path(name_, folder_of(file)))));
    }
  });
}

}  // namespace lamina
