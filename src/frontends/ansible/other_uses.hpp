#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "frontends/ansible/layout.hpp"

namespace lamina::ansible {

/// The uses of `group_vars` and `host_vars` that `ansible-inventory` does not see, as far as the repository
/// shows them: `vars_files`, a script's `-e @FILE` and the like, groups and hosts that a play makes, the
/// implicit localhost, and other inventories, such as those that Packer and Vagrant write. It errs toward a
/// use, since lint must never advise deleting what is needed.
class OtherUses {
 public:
  explicit OtherUses(const Layout& layout);

  /// Whether a file or a folder in a vars folder may have such a use.
  [[nodiscard]] bool may_use(const std::string& path) const;
  /// Whether a playbook or a script may name its path.
  [[nodiscard]] bool may_name(const std::string& path) const;
  /// Whether a file sets a variable that a vars folder beside other playbooks may set too. With those
  /// playbooks, a line that has no effect here may be the one that wins.
  [[nodiscard]] bool is_contested(const std::string& path) const;
  /// Whether a link in a vars folder leads to it, or into it.
  [[nodiscard]] bool is_link_target(const std::string& path) const;

 private:
  /// Where something lies in a vars folder.
  struct Position {
    std::string name;   ///< `group_vars/web/vault.yml`
    std::string owner;  ///< `group_vars/web`
    bool is_shared;     ///< other inventories of the repository may read the same folder
  };

  [[nodiscard]] std::optional<Position> position_of(const std::string& path) const;
  [[nodiscard]] std::string real_path(const std::string& path) const;
  void note_links(const FileName& folder, std::size_t depth);
  void search(const FileName& folder, std::size_t depth, bool holds_inventories);
  void read_playbook(const Source& source);
  void read_included_folder(std::span<const std::string_view> lines, std::size_t index);
  void search_hidden(const FileName& file, FileKind kind, std::size_t depth);
  void read_commands(const FileName& file);
  void read_play_hosts(std::string_view pattern);
  void read_provisioner(const Source& source);
  /// Whether it lists hosts.
  bool read_inventory(const FileName& file);
  void read_unloaded_vars(const FileName& folder);
  void add_contested(const FileName& folder, std::size_t depth);
  /// Nothing if they cannot be read.
  [[nodiscard]] std::optional<std::vector<std::string>> variables_in(const FileName& file) const;
  void add_stranger(std::string_view name);
  void add_owner(std::string_view folder, std::string_view glob);

  const Layout& layout_;
  std::set<std::string> paths_;         ///< globs for Position::name, from playbooks and scripts
  std::set<std::string> made_owners_;   ///< globs for Position::owner: what plays and plugins may make
  std::set<std::string> strangers_;     ///< owners that something names, whose inventory is not known
  std::set<std::string> owners_;        ///< of the other inventories
  std::set<std::string> contested_;     ///< variables that depend on the choice of a playbook folder
  std::set<std::string> borrowed_;      ///< the real paths of the files in other vars folders
  std::set<std::string> link_targets_;  ///< of the links in the vars folders of this run
  bool contests_all_ = false;
};

}  // namespace lamina::ansible
