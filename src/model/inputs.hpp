#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "read/paths.hpp"
#include "read/workspace.hpp"
#include "value/node.hpp"

namespace lamina {

struct FrontEnd;

/// A file's name (`-` is standard input), or data that a program gives directly.
struct Input {
  std::string name;
  Tree data;  ///< if it has a root, no file is read. Its arena keeps its origins' sources alive
};

/// `--set KEY=YAML` or `--set-string KEY=TEXT`.
struct Assignment {
  std::string text;
  bool is_string = false;
};

/// A front end's option as a caller gives it: see FrontEndOption::key. A flag's value is empty.
struct GivenOption {
  std::string key;
  std::string value;
};

/// All that decides the result of a run. Relative names start from `directory`.
struct Inputs {
  std::vector<Input> files;  ///< lowest first. With none, a project is used
  /// `--module NAME`: the first file holds the defaults, and the others are pillars.
  std::optional<std::string> module;
  Input module_base;  ///< data that lies below a module's defaults, if it has a root
  std::vector<Assignment> assignments;
  std::optional<Dialect> dialect;
  std::optional<Dialect> usual_dialect;  ///< for a project that names none
  std::optional<Lists> lists;

  std::vector<Input> fact_files;   ///< later ones win
  std::vector<std::string> facts;  ///< `KEY=YAML`; these win over files

  std::optional<std::string> project;    ///< a project file or its folder; else the nearest is used
  std::optional<std::string> inventory;  ///< `--hosts`
  std::vector<std::string> allowed;      ///< `--allow`
  std::vector<std::string> mapped;       ///< `--map PATH=DIR`
  std::optional<std::string> front_end;  ///< `--as`
  std::vector<GivenOption> options;
  std::optional<std::string> schema;  ///< `--schema`, in place of the project's and its program's

  std::optional<std::string> host;
  std::vector<std::string> where;  ///< `FACT=GLOB`
  bool all = false;
  /// For query, diff and lint: with no host picked, take all, if the project has an inventory.
  bool all_by_default = false;
  /// For diff, where a host may exist on one side only: picking no host is not an error.
  bool may_pick_none = false;
  enum class Side : std::uint8_t { only, old_of_diff, new_of_diff };
  Side side = Side::only;
  std::optional<std::string> other_folder;  ///< of the project on a diff's other side, if that is another
  /// For render and get, which print values as they are: what is encrypted must be decrypted, or fail.
  bool needs_plain_values = false;
  /// For render: a host that breaks a schema which the project names fails, as on the new side of a diff.
  bool needs_valid_hosts = false;
  /// For reports: with no inventory, the hosts are those that have a file of their own.
  bool infers_hosts = false;
  bool shows_all_tracked = false;  ///< so `file_system` needs no `with_left_out`

  std::span<const FrontEnd* const> front_ends;    ///< the built-in ones if empty
  std::shared_ptr<const FileSystem> file_system;  ///< the disk if not given
  std::string directory;                          ///< the working directory if empty

  Workspace::SecretFiles is_secret_file;  ///< for a project's files

  [[nodiscard]] bool picks_hosts() const { return host || all || !where.empty(); }
};

inline std::shared_ptr<const FileSystem> files_of(const Inputs& inputs) {
  return inputs.file_system ? inputs.file_system : disk();
}

inline std::string directory_of(const Inputs& inputs) {
  return inputs.directory.empty() ? working_directory() : inputs.directory;
}

}  // namespace lamina
