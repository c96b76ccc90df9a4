#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lamina/load.hpp"
#include "lamina/value.hpp"

namespace lamina {

/// The command's options, by their keys in a project file or with `_` for `-`: `{{"output", "markdown"}}`.
/// A flag's value is empty.
using NamedOptions = std::vector<std::pair<std::string, std::string>>;

/// What the command prints.
struct Printed {
  int status = 0;        ///< 0 for success, 1 for an answer and 2 for an error
  std::string output;    ///< standard output
  std::string messages;  ///< standard error
};

/// Each is the command's option of the same name.
struct ProjectOptions {
  Options common{};
  std::optional<std::string> hosts{};  ///< another inventory
  std::vector<std::string> allow{};
  std::optional<std::string> environment{};
  std::vector<std::string> skip_levels{};
  unsigned jobs = 0;  ///< 0 for all cores
  std::optional<std::string> as{};
  std::vector<std::string> files{};  ///< the command's FILEs, in place of the project's path
  NamedOptions named{};              ///< any others, such as a front end's
};

/// A project of any kind, with its hosts. It holds no file: each call reads what is there now.
/// Reports have the shape of the command's `-o json`, with `<hidden>` for secrets.
///
///     const lamina::Project project("/srv/config");
///     project.render("web1").at("nginx.workers").as_int();                    // 4
///     project.query("nginx.workers", {"site=fra*"}).at("[0].hosts").items();  // the commonest value's hosts
class Project {
 public:
  /// `FACT=GLOB` conditions, all of which must match. With none, every host is picked.
  using Where = std::vector<std::string>;

  /// `path` is the project file or its folder.
  explicit Project(const std::string& path, const ProjectOptions& options = {});

  /// The names of the picked hosts, in byte order. `loading` keeps those that read one of these files.
  [[nodiscard]] std::vector<std::string> hosts(const Where& where = {},
                                               const std::vector<std::string>& loading = {}) const;

  /// Without a name, for a host that has only the facts in the options.
  [[nodiscard]] Value render(const std::optional<std::string>& host = {}) const;
  /// A mapping from host to configuration.
  [[nodiscard]] Value render_all(const Where& where = {}) const;
  /// `render --out`, with such options as `check` and `output`. Gives `{changed, unchanged, leftovers}`.
  Value write(const std::string& folder, const Where& where = {}, const NamedOptions& options = {}) const;
  /// One value. It is an Error if there is no such key.
  [[nodiscard]] Value get(const std::string& key, const std::optional<std::string>& host = {}) const;
  /// The files that are read.
  [[nodiscard]] std::vector<std::string> deps(const std::optional<std::string>& host = {}) const;

  /// `{key, found, value, history: [{file, line, column, action, value, reason}]}`, lowest first.
  [[nodiscard]] Value explain(const std::string& key, const std::optional<std::string>& host = {}) const;
  /// `[{value, hosts}]`, commonest first, then `{missing: true, hosts}` if some lack the key. For a pattern,
  /// `[{key, value, hosts}]`.
  [[nodiscard]] Value query(const std::string& key, const Where& where = {}) const;
  /// `{hosts, differences: [{key, kind, left, right}]}`, each side being `{value, file, line, reason}`.
  [[nodiscard]] Value compare(const std::string& left_host, const std::string& right_host) const;
  /// `{changes: [{key, old, new, hosts, file, line}], added_hosts, removed_hosts, fixed_hosts, failing}`.
  /// Each side is a git revision, else a project folder, or both are files. The defaults are `HEAD` and the
  /// working tree.
  [[nodiscard]] Value diff(const std::optional<std::string>& old_side = {},
                           const std::optional<std::string>& new_side = {}, const Where& where = {}) const;
  /// The violations of the project's schemas, or of `schema` in their place:
  /// `[{key, keyword, file, line, column, message, hosts}]`.
  [[nodiscard]] Value check(const std::optional<std::string>& schema = {}, const Where& where = {}) const;
  /// A strict JSON Schema with the keys and kinds that the hosts have.
  [[nodiscard]] Value schema(const Where& where = {}) const;
  /// `[{rule, file, line, column, message}]`.
  [[nodiscard]] Value lint(const std::vector<std::string>& ignored_rules = {}, const Where& where = {}) const;
  /// `lint --fix`, with such options as `dry_run` and `ignore`. Gives `{fixed, edits, findings}`.
  Value fix(const Where& where = {}, const NamedOptions& options = {}) const;

  /// Any command, in any of its formats: `run("diff", {"origin/main"}, {{"output", "markdown"}}).output`.
  /// Bad files give status 2, not an Error.
  [[nodiscard]] Printed run(const std::string& command, const std::vector<std::string>& operands = {},
                            const NamedOptions& options = {}) const;

 private:
  struct Setup;
  std::shared_ptr<const Setup> setup_;
};

/// Turns flat files, one for each host, into a new project in `folder`, with such options as `hosts`. Gives
/// `{flat_files, flat_lines, files, lines, layers}`.
Value factor(const std::vector<std::string>& files, const std::string& folder,
             const NamedOptions& options = {});

}  // namespace lamina
