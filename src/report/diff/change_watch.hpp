#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <shared_mutex>

#include "model/hosts.hpp"
#include "model/selection.hpp"

namespace lamina {

/// The new side's files, with each answer checked against the old side's at the same path.
///
/// While the answers agree, the old side would do just the same. So if they differ only in some files'
/// contents, a host that reads none of those has one result on both sides, and its old side need not be read.
/// Asking git what changed would not do: it knows nothing of links, ignored files, or what a project looks
/// for.
class ChangeWatch final : public FileSystem {
 public:
  /// `is_shared` may vouch for a plain file, which is then not read twice.
  ChangeWatch(std::shared_ptr<const FileSystem> now, std::shared_ptr<const FileSystem> then,
              std::function<bool(const std::string& path)> is_shared);

  std::string read(const std::string& path, std::size_t limit, Access access,
                   std::error_code& error) const override;
  std::string real_path(const std::string& path, std::error_code& error) const override;
  std::vector<FolderEntry> list(const std::string& folder, std::error_code& error) const override;
  [[nodiscard]] FileKind kind(const std::string& path) const override;
  [[nodiscard]] bool is_submodule(const std::string& path) const override {
    return now_->is_submodule(path) || then_->is_submodule(path);
  }

  /// Whether a file that has been read differs. It then counts as accounted for.
  bool has_changed(const std::string& path);
  bool has_changed(const Host& host, const Selection& selection);
  /// Gives up if a changed file is not accounted for: what was made of it may reach any host.
  void check_accounts();
  /// Whether the sides differ in more than that, and no host may be passed over.
  [[nodiscard]] bool has_given_up() const { return has_given_up_; }

 private:
  void expect(bool agrees) const;

  std::shared_ptr<const FileSystem> now_;
  std::shared_ptr<const FileSystem> then_;
  std::function<bool(const std::string& path)> is_shared_;
  mutable std::atomic<bool> has_given_up_ = false;
  mutable std::shared_mutex mutex_;
  mutable std::map<std::string, std::atomic<bool>> changed_;  ///< and whether each is accounted for
  mutable std::map<std::string, std::string> link_targets_;
};

/// The paths of all the files that a host's result is made from, as far as the two tell. Some may repeat.
void for_each_file(const Host& host, const Selection& selection,
                   const std::function<void(const Source&)>& visit);

}  // namespace lamina
