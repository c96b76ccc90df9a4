#pragma once

#include <set>
#include <string>
#include <vector>

#include "frontends/ansible/layout.hpp"

namespace lamina::ansible {

/// The uses of `group_vars` and `host_vars` that `ansible-inventory` does not see, as far as the repository
/// shows them: `vars_files` and the like, groups and hosts that a play makes, the implicit localhost, and
/// other inventories, such as those that Packer and Vagrant write. It errs toward a use, since lint must
/// never advise deleting what is needed.
class OtherUses {
 public:
  explicit OtherUses(const Layout& layout);

  /// Whether a file or a folder in a vars folder may have such a use.
  [[nodiscard]] bool may_use(const std::string& path) const;

 private:
  void search(const FileName& folder, std::size_t depth, bool holds_inventories);
  void read_playbook(const Source& source);
  void read_play_hosts(std::string_view pattern);
  void read_provisioner(const Source& source);
  void read_inventory(const FileName& file);
  void add_stranger(std::string_view name);
  void add_owner(std::string_view folder, std::string_view glob);

  const Layout& layout_;
  std::set<std::string> globs_;  ///< each starts at `group_vars` or `host_vars`
  /// Of the other inventories: `group_vars/web`.
  std::set<std::string, std::less<>> owners_;
  /// The same, for names whose inventory is not known.
  std::set<std::string, std::less<>> strangers_;
};

}  // namespace lamina::ansible
