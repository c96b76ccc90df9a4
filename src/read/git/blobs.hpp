#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "read/git/process.hpp"

namespace lamina {

/// The id that a SHA-1 repository gives to a file with these bytes.
std::string blob_id(std::string_view bytes);

/// The contents of a repository's files, by id. Any thread may use it: each busy one has a git of its own.
class GitBlobs {
 public:
  explicit GitBlobs(std::string work_tree) : work_tree_(std::move(work_tree)) {}

  /// Nothing if it is larger than `limit`. Fails if git cannot give it; `name` is for that message.
  std::optional<std::string> read(std::string_view id, std::size_t limit, std::string_view name);

 private:
  std::unique_ptr<GitProcess> take_reader();

  std::string work_tree_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<GitProcess>> idle_;
};

}  // namespace lamina
