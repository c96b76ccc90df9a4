#pragma once

#include <map>
#include <string>
#include <vector>

#include "frontends/hiera/config.hpp"
#include "frontends/hiera/modulepath.hpp"
#include "frontends/hiera/options.hpp"
#include "frontends/hiera/pattern_list.hpp"
#include "model/project_model.hpp"
#include "value/memo.hpp"

namespace lamina::hiera {

/// A module that has data of its own.
struct Module {
  Config config;
  std::vector<Diagnostic> errors;  ///< if any, its keys fail, and the config has no levels
};

/// What all hosts share: the configuration, the modules, and the files that have been read. Any thread may
/// use it.
class Environment {
 public:
  /// A datadir, or a folder of modules.
  struct Folder {
    std::string path;
    bool exists = false;
    bool allowed = false;  ///< by the boundary
  };

  Environment(const Loader& loader, const FileName& file, const HieraOptions& options);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const Workspace& workspace() const { return loader_.workspace(); }
  [[nodiscard]] const Config& config() const { return config_; }
  [[nodiscard]] const std::map<std::string, Module, std::less<>>& modules() const { return modules_; }
  /// The files that say where the data is.
  [[nodiscard]] const std::vector<DocumentPtr>& documents() const { return documents_; }

  /// From an absolute path, with a server's `/etc/.../environments/NAME` taken for the project's folder.
  [[nodiscard]] Folder folder(const std::string& path) const;
  /// Fails for a folder outside the boundary, or gives a notice if it does not exist. `what` names its user.
  void report_outside(const Folder& folder, std::string_view what, const Origin& origin) const;

  /// Null if there is no such file.
  [[nodiscard]] DataFilePtr data(const std::string& path, Backend backend, const Origin& asked_at,
                                 Arena::Use use) const;
  [[nodiscard]] std::vector<std::string> glob(const std::string& folder, const std::string& pattern,
                                              const Origin& asked_at) const;
  [[nodiscard]] Pattern pattern(const std::string& source, const Origin& origin) const;
  [[nodiscard]] std::shared_ptr<const PatternList> pattern_list(std::span<const Node* const> sources) const;

 private:
  [[nodiscard]] DocumentPtr read_text(const std::string& path) const;
  [[nodiscard]] std::vector<std::string> module_folders(const Modulepath& modulepath) const;
  void find_modules(const std::vector<std::string>& skipped_levels);
  void read_module(const std::string& name, const std::string& folder,
                   const std::vector<std::string>& skipped_levels);
  void check_metadata(const std::string& name, const std::string& folder);

  const Loader& loader_;
  std::string name_;
  Config config_;
  std::map<std::string, Module, std::less<>> modules_;
  std::vector<DocumentPtr> documents_;
  mutable Memo<Folder> folders_;
  mutable Memo<DataFilePtr> yaml_files_;
  mutable Memo<DataFilePtr> json_files_;
  mutable Memo<std::vector<std::string>> globs_;
  mutable Memo<Pattern> patterns_;
  mutable Memo<std::shared_ptr<const PatternList>> pattern_lists_;
};

}  // namespace lamina::hiera
