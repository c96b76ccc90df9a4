#pragma once

#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "os/replace.hpp"

namespace lamina {

/// The output folder on the disk, whose files are replaced in one os::FileBatch. Files are named by their
/// paths from the folder. Any thread may use it.
class PrivateFiles {
 public:
  using Ticket = os::FileBatch::Ticket;

  /// `path` is absolute and folded, and is made when the first file is staged. `name` is for messages.
  /// Fails if something else than a readable folder is there.
  PrivateFiles(std::string path, std::string name, std::span<const std::string> targets);

  /// What the folder held at the start, with all that is in the subfolders that lead to targets; sorted.
  [[nodiscard]] const std::vector<std::string>& found() const { return found_; }
  [[nodiscard]] bool had(const std::string& file) const;

  /// Whether a regular file, not a link to one, holds just this text. `buffer` is for reuse.
  bool holds(const std::string& file, std::string_view text, std::string& buffer) const;

  Ticket stage(const std::string& file, std::string_view text);
  /// Between the last `stage` and the first `move`.
  void sync();
  void move(Ticket ticket, const std::string& file) const;

 private:
  void list(std::span<const std::string> targets);
  os::FileBatch& batch();

  std::string path_;
  std::string name_;
  os::Descriptor folder_;  ///< if it was there at the start
  std::vector<std::string> found_;
  std::mutex mutex_;
  std::optional<os::FileBatch> batch_;
};

}  // namespace lamina
