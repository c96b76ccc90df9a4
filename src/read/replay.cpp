#include "read/replay.hpp"

#include <sys/stat.h>

#include <array>
#include <map>
#include <mutex>

#include "value/memo.hpp"

namespace lamina {
namespace {

struct PipeRecordings {
  std::mutex mutex;
  std::map<std::string, std::pair<std::string, std::error_code>> by_path;
};

class Replay final : public FileSystem {
 public:
  Replay(std::shared_ptr<const FileSystem> files, std::shared_ptr<PipeRecordings> recordings,
         std::size_t small_file)
      : files_(std::move(files)), recordings_(std::move(recordings)), small_file_(small_file) {}

  std::string read(const std::string& path, std::size_t limit, Access access,
                   std::error_code& error) const override {
    if (access == Access::strict && small_file_ > 0 && limit >= small_file_)
      return read_and_keep(path, limit, error);
    if (access == Access::strict || !is_read_once(path)) return files_->read(path, limit, access, error);
    const std::lock_guard lock(recordings_->mutex);
    const auto [recording, is_new] = recordings_->by_path.try_emplace(path);
    auto& [bytes, outcome] = recording->second;
    if (is_new) bytes = disk()->read(path, limit, access, outcome);
    error = outcome;
    return bytes;
  }
  std::string real_path(const std::string& path, std::error_code& error) const override {
    return files_->real_path(path, error);
  }
  std::vector<FolderEntry> list(const std::string& folder, std::error_code& error) const override {
    return files_->list(folder, error);
  }
  [[nodiscard]] FileKind kind(const std::string& path) const override { return files_->kind(path); }

  [[nodiscard]] bool is_submodule(const std::string& path) const override {
    return files_->is_submodule(path);
  }

 private:
  std::string read_and_keep(const std::string& path, std::size_t limit, std::error_code& error) const {
    error.clear();
    // A table for each of several hashes, so that threads seldom meet.
    Memo<std::string>& kept = small_files_.at(std::hash<std::string>{}(path) % small_files_.size());
    if (std::optional<std::string> bytes = kept.find(path)) return *std::move(bytes);
    std::string bytes = files_->read(path, limit, Access::strict, error);
    return error || bytes.size() > small_file_ ? bytes : kept.keep(path, bytes, bytes.size());
  }

  std::shared_ptr<const FileSystem> files_;
  std::shared_ptr<PipeRecordings> recordings_;
  std::size_t small_file_;
  mutable std::array<Memo<std::string>, 4> small_files_;
};

}  // namespace

bool is_read_once(const std::string& path) {
  struct stat status {};
  return path == standard_input || path.starts_with("/dev/fd/") ||
         (stat(path.c_str(), &status) == 0 && S_ISFIFO(status.st_mode));
}

std::vector<std::shared_ptr<const FileSystem>> replaying(
    const std::vector<std::shared_ptr<const FileSystem>>& file_systems, std::size_t small_file) {
  const auto recordings = std::make_shared<PipeRecordings>();
  std::vector<std::shared_ptr<const FileSystem>> replays;
  replays.reserve(file_systems.size());
  for (const auto& files : file_systems)
    replays.push_back(std::make_shared<Replay>(files, recordings, small_file));
  return replays;
}

}  // namespace lamina
