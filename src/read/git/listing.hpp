#pragma once

#include <cstdint>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "read/git/revision.hpp"

namespace lamina {

/// The paths of one git tree, and those in the work tree that git does not keep. Paths start from the work
/// tree, which is the empty path. Any thread may use it.
class GitListing {
 public:
  struct Item {
    enum class Form : std::uint8_t { file, folder, link, submodule };
    Form form;
    bool is_on_disk = false;  ///< unchanged in the work tree, as `git status` judges it
    std::string_view id;
    std::vector<std::pair<std::string_view, Form>> names;  ///< in a folder
  };

  /// Fails if git cannot list the tree.
  explicit GitListing(const GitTree& tree);

  /// Unless the tree has it. No other thread may be using this.
  void treat_as_ignored(std::string_view path);

  [[nodiscard]] const Item* find(std::string_view path) const;
  /// The ignored file or folder that is or holds this path; empty if there is none.
  [[nodiscard]] std::string_view ignored_part(std::string_view path) const;
  /// Whether something ignored lies inside this folder.
  [[nodiscard]] bool holds_ignored(std::string_view folder) const;

 private:
  using Paths = std::set<std::string, std::less<>>;
  void read_tree(const GitTree& tree);
  void mark_unchanged(std::string_view index);
  const Paths& ignored() const;

  std::string work_tree_;
  std::string text_;  ///< which the items point into
  std::unordered_map<std::string_view, Item> items_;
  mutable std::mutex mutex_;
  mutable bool knows_ignored_ = false;
  mutable Paths ignored_;
};

}  // namespace lamina
