#pragma once

#include <deque>

#include "frontends/ansible/sources.hpp"
#include "frontends/ansible/vars_folder.hpp"
#include "model/front_end.hpp"

namespace lamina::ansible {

/// A folder that may hold `group_vars` and `host_vars`: the playbooks', or one of an inventory source.
struct Base {
  FileName folder;
  VarsFolder group_vars;
  VarsFolder host_vars;
  std::vector<std::vector<FileName>> files_by_group;
};

/// All that is known of a project before any file of variables is read. Any thread may use it.
struct Layout {
  explicit Layout(const Opening& opening);

  /// The files of variables that are for no host: of an empty group, or of a name that the inventory lacks.
  [[nodiscard]] std::vector<FileName> stray_files() const;

  Settings settings;
  Omissions omissions;
  DataFiles files;
  std::vector<NamedFile> sources;  ///< less the lists of hosts
  bool lacks_hosts = false;        ///< a source was left out
  std::string hint_for_no_hosts;
  std::shared_ptr<const Groups> shared_groups;  ///< which later runs may use too
  const Groups& groups = *shared_groups;
  std::deque<Base> bases;                    ///< each once
  std::vector<const Base*> inventory_bases;  ///< in the order of their last sources
  std::vector<const Base*> playbook_bases;   ///< one, unless the vars folders are turned off

 private:
  std::shared_ptr<const Groups> find_groups(const Opening& opening);
  Made<Groups> read_groups(const std::vector<std::string>& host_lists);
  void find_bases(const Opening& opening);
  void refuse_vars_plugins(const NamedFile& folder) const;
  const Base& base_at(const FileName& folder);
};

}  // namespace lamina::ansible
