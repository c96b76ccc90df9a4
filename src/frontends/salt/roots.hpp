#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "model/options.hpp"

namespace lamina::salt {

/// Folders that lie over one another, as `pillar_roots` and `file_roots` do: the first that has a file wins.
/// Any thread may use it.
class Roots {
 public:
  Roots(const Workspace& workspace, std::vector<NamedFile> folders)
      : workspace_(workspace), folders_(std::move(folders)) {}

  /// `name` starts at the roots, and cannot leave them.
  [[nodiscard]] std::optional<FileName> find(std::string_view name) const;
  /// The names of all files, in byte order.
  [[nodiscard]] const std::vector<std::string>& names() const;
  /// The same for `.sls` files, as a top file names them: `a.b` for `a/b.sls` and for `a/b/init.sls`.
  [[nodiscard]] const std::vector<std::string>& sls_names() const;

  [[nodiscard]] const std::vector<NamedFile>& folders() const { return folders_; }
  /// What names start beside, to start in a root.
  static FileName inside(const NamedFile& root);
  /// For messages: "pillar/dev or pillar/base".
  [[nodiscard]] std::string describe() const;

 private:
  [[nodiscard]] FileName in(const NamedFile& root, std::string_view name) const;
  void list(const NamedFile& root, const std::string& folder, std::vector<std::string>& above,
            std::vector<std::string>& names) const;
  void list_once() const;

  const Workspace& workspace_;
  std::vector<NamedFile> folders_;
  mutable std::mutex mutex_;
  mutable bool is_listed_ = false;
  mutable std::vector<std::string> names_;
  mutable std::vector<std::string> sls_names_;
};

}  // namespace lamina::salt
