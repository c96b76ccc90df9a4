#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace lamina {

/// A folder on the disk whose files are replaced whole, and are for their owner alone. Any thread may use it.
///
/// Nothing is synced: that would take longer than all the rest, and a killed process loses nothing by it.
class PrivateFiles {
 public:
  /// `path` is absolute and folded, and is made when the first file is written. `name` is for messages.
  /// Fails if something else than a readable folder is there.
  PrivateFiles(std::string path, std::string name);
  PrivateFiles(const PrivateFiles&) = delete;
  PrivateFiles& operator=(const PrivateFiles&) = delete;
  ~PrivateFiles();

  /// What the folder held at the start, sorted.
  [[nodiscard]] const std::vector<std::string>& found() const { return found_; }
  [[nodiscard]] bool had(const std::string& file) const;

  /// Whether a regular file, not a link to one, holds just this text. `buffer` is for reuse.
  bool holds(const std::string& file, std::string_view text, std::string& buffer) const;
  /// By a rename, so the old file stays if this fails.
  void replace(const std::string& file, std::string_view text);
  /// Takes back a file that was not there at the start.
  void remove_if_new(const std::string& file) const;

 private:
  void create_folder();
  std::string name_temporary();

  std::string path_;
  std::string name_;
  std::atomic<int> folder_ = -1;
  std::mutex mutex_;
  std::vector<std::string> found_;
  std::string staging_;
  std::uint64_t next_temporary_ = 0;
};

}  // namespace lamina
