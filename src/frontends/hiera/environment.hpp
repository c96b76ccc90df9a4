#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "frontends/hiera/config.hpp"
#include "frontends/hiera/modules.hpp"
#include "frontends/hiera/options.hpp"
#include "frontends/hiera/pattern_list.hpp"
#include "model/near_misses.hpp"
#include "model/project_model.hpp"
#include "value/memo.hpp"

namespace lamina::hiera {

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

  struct NearFile {
    std::optional<FileName> file;  ///< that was most likely meant
    std::size_t fact = 0;          ///< the index of the one that misses it, or their number
  };

  Environment(const Loader& loader, const FileName& file, const HieraOptions& options);

  [[nodiscard]] const std::string& name() const { return name_; }
  /// Whether the user chose it. If not, a host that has one in PuppetDB keeps that.
  [[nodiscard]] bool is_named() const { return is_named_; }
  [[nodiscard]] bool is_strict() const { return is_strict_; }
  /// Those of the Puppetfile that are not installed, so that their data is missing.
  [[nodiscard]] const std::set<std::string, std::less<>>& absent_modules() const { return modules_.absent; }
  [[nodiscard]] const Workspace& workspace() const { return loader_.workspace(); }
  /// The folder with environment.conf, the Puppetfile and the manifests.
  [[nodiscard]] const std::string& root() const { return root_; }
  [[nodiscard]] const Config& config() const { return config_; }
  [[nodiscard]] const std::map<std::string, Module, std::less<>>& modules() const { return modules_.by_name; }
  /// The files that say where the data is.
  [[nodiscard]] std::vector<DocumentPtr> documents() const;

  /// From an absolute path, with a server's `/etc/.../environments/NAME` taken for the project's folder.
  [[nodiscard]] Folder folder(const std::string& path) const;
  /// A level's folder, as far as no host decides it. It keeps `%{environment}`, unless only its value leads
  /// to one.
  [[nodiscard]] Folder datadir_of(const Level& level) const;
  /// From the project's folder, if it is in the same repository.
  [[nodiscard]] std::string name_of(std::string_view path) const;
  /// Fails for a folder outside the boundary, or gives a notice if it does not exist. `what` names its user.
  void report_outside(const Folder& folder, std::string_view what, const Origin& origin) const;

  /// Null if there is no such file.
  [[nodiscard]] DataFilePtr data(const std::string& path, Backend backend, const Origin& asked_at,
                                 Arena::Use use) const;
  [[nodiscard]] std::vector<std::string> glob(const std::string& folder, const std::string& pattern,
                                              const Origin& asked_at) const;
  /// For a name that leads to nothing. An empty fact is not looked at for a slip.
  [[nodiscard]] NearFile near_file(const std::string& name, std::span<const std::string_view> facts,
                                   const Origin& asked_at) const;
  [[nodiscard]] Pattern pattern(const std::string& source, const Origin& origin) const;
  [[nodiscard]] std::shared_ptr<const PatternList> pattern_list(std::span<const Node* const> sources) const;

 private:
  const Loader& loader_;
  std::string name_;
  bool is_named_;
  bool is_strict_;
  std::string repository_;
  std::string root_;
  Config config_;
  Modules modules_;
  NearMisses near_misses_{workspace()};
  mutable Memo<NearFile> near_files_;
  mutable Memo<Folder> folders_;
  mutable Memo<DataFilePtr> yaml_files_;
  mutable Memo<DataFilePtr> json_files_;
  mutable Memo<std::vector<std::string>> globs_;
  mutable Memo<Pattern> patterns_;
  mutable Memo<std::shared_ptr<const PatternList>> pattern_lists_;
};

}  // namespace lamina::hiera
