#include "read/replay.hpp"

#include <sys/stat.h>

#include <map>
#include <mutex>

namespace lamina {
namespace {

struct PipeRecordings {
  std::mutex mutex;
  std::map<std::string, std::pair<std::string, std::error_code>> by_path;
};

class PipeReplay final : public FileSystem {
 public:
  PipeReplay(std::shared_ptr<const FileSystem> files, std::shared_ptr<PipeRecordings> recordings)
      : files_(std::move(files)), recordings_(std::move(recordings)) {}

  std::string read(const std::string& path, std::size_t limit, Access access,
                   std::error_code& error) const override {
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
  std::shared_ptr<const FileSystem> files_;
  std::shared_ptr<PipeRecordings> recordings_;
};

}  // namespace

bool is_read_once(const std::string& path) {
  struct stat status {};
  return path == standard_input || path.starts_with("/dev/fd/") ||
         (stat(path.c_str(), &status) == 0 && S_ISFIFO(status.st_mode));
}

std::vector<std::shared_ptr<const FileSystem>> replaying_pipes(
    const std::vector<std::shared_ptr<const FileSystem>>& file_systems) {
  const auto recordings = std::make_shared<PipeRecordings>();
  std::vector<std::shared_ptr<const FileSystem>> replays;
  replays.reserve(file_systems.size());
  for (const auto& files : file_systems) replays.push_back(std::make_shared<PipeReplay>(files, recordings));
  return replays;
}

}  // namespace lamina
