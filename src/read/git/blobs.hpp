#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "read/git/process.hpp"
#include "read/git/revision.hpp"

namespace lamina {

/// The contents of a repository's files, by id. Any thread may use it: each busy one has a git of its own.
/// Both functions fail if git cannot give the contents. A `name` is a path from the work tree.
class GitBlobs {
 public:
  explicit GitBlobs(GitTree tree);

  /// What a checkout would write at `name`: git converts line ends and encodings, and runs the user's
  /// filters. Nothing if it is larger than `limit`.
  std::optional<std::string> checked_out(std::string_view id, std::string_view name, std::size_t limit);
  [[nodiscard]] std::string link_target(std::string_view id, std::string_view name) const;

 private:
  GitProcess::Outcome ask_batch(std::string_view id, std::string_view name, std::size_t limit);
  std::unique_ptr<GitProcess> take_batch();

  GitTree tree_;
  std::string end_mark_;  ///< the id of no object, and in no file
  std::mutex mutex_;
  std::vector<std::unique_ptr<GitProcess>> idle_;
};

}  // namespace lamina
