#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "value/origin.hpp"

namespace lamina::ansible {

/// One item of a setting, and its line.
struct Setting {
  std::string text;
  Origin origin;
};

/// The steps below a host's own variables, in Ansible's usual order.
enum class Tier : std::uint8_t {
  all_inline,
  groups_inline,
  all_inventory,
  all_playbook,
  groups_inventory,
  groups_playbook
};

/// What `ansible.cfg` says about variables.
struct Settings {
  std::shared_ptr<const Source> source;  ///< keeps the origins alive
  std::vector<Setting> inventory;
  std::optional<Setting> playbook_dir;
  bool merges_hashes = false;
  bool corrects_group_names = false;
  bool rejects_duplicate_keys = false;
  std::vector<Tier> precedence{Tier::all_inline,   Tier::groups_inline,    Tier::all_inventory,
                               Tier::all_playbook, Tier::groups_inventory, Tier::groups_playbook};
  std::vector<std::string> vars_extensions{".yml", ".yaml", ".json"};
  std::vector<std::string> inventory_extensions = vars_extensions;
  std::vector<std::string> ignored_endings{".pyc", ".pyo", ".swp", ".bak",  "~",    ".rpm",
                                           ".md",  ".txt", ".rst", ".orig", ".cfg", ".retry"};
  std::vector<Setting> ignored_patterns;
  bool reads_vars_folders = true;
  std::vector<Setting> other_vars_plugins;
  std::vector<Setting> vars_plugin_folders;
};

Settings read_settings(std::shared_ptr<const Source> source);

}  // namespace lamina::ansible
