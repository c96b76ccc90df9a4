#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "model/layered.hpp"

namespace lamina {

/// In a state's folder. The first that exists is used.
inline constexpr auto settings_file_names = std::to_array<std::string_view>({"settings.yml", "defaults.yml"});

/// A file with `config` and `lookup`, checked once and then asked for each host's layers.
class SettingsFile {
 public:
  /// A pillar holds the two keys under its `module`. The values are placed `under` a key path.
  SettingsFile(DocumentPtr file, const std::optional<std::string>& module, KeyPath under, Dialect dialect,
               Warnings& warnings);

  /// `role` starts each layer's reason: "defaults", "pillar".
  void choose(Chooser& chooser, const std::string& role) const;
  /// What its tables ask for, as Salt names it.
  [[nodiscard]] std::vector<const Node*> facts_asked() const;

 private:
  struct Part {
    const Node* name = nullptr;   ///< of a branch
    const Node* value = nullptr;  ///< ready to be a layer; null for a null branch
    KeyPath from;
  };
  struct Table {
    const Node* fact;
    std::vector<Part> branches;
  };

  void read_lookup(const Node& lookup, KeyPath path);
  void read_tables(const Node& tables, const KeyPath& path);
  Part read_part(const Node* name, const Node& value, KeyPath path);
  void choose_branch(Chooser& chooser, const Table& table, const std::string& role) const;
  void add(Chooser& chooser, const Part& part, std::string reason) const;

  DocumentPtr file_;
  KeyPath under_;
  Dialect dialect_;
  std::shared_ptr<Arena> arena_;
  Part config_;
  std::vector<Table> tables_;
  std::vector<const Node*> marked_branches_;
};

/// The file itself, or the `settings.yml` or `defaults.yml` in a state's folder.
FileName find_settings_file(const Workspace& workspace, const FileName& file_or_folder,
                            const Origin& asked_at);

}  // namespace lamina
