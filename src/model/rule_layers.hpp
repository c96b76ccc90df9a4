#pragma once

#include <map>
#include <shared_mutex>
#include <string>
#include <vector>

#include "model/front_end.hpp"
#include "model/layer_paths.hpp"
#include "model/near_misses.hpp"
#include "model/settings.hpp"

namespace lamina {

/// A project file's `layers`, chosen by each host's facts. Any thread may use it.
class RuleLayers {
 public:
  /// `syntax` is that of the layers' files.
  RuleLayers(const Opening& opening, const Node& layers, Syntax syntax);

  void choose(Chooser& chooser) const;
  [[nodiscard]] std::vector<std::string> patterns() const;
  [[nodiscard]] std::vector<LevelPath> levels() const;
  [[nodiscard]] DocumentPtr read_unloaded(const FileName& file) const;

 private:
  /// What a rule's path leads to: one file, none, or a glob's matches.
  struct Found {
    std::vector<DocumentPtr> files;
    std::vector<Layer> parts;  ///< of those files, under `from` or `under`
    std::vector<SettingsFile> settings;
    std::size_t bytes = 0;
    std::optional<FileName> near;  ///< if there is none: a file that only its spelling kept out
  };
  /// It is no fault if another layer loads the file, so it is judged after the last.
  struct Miss {
    const LayerRule* rule;
    LayerPath path;
    FileName near;
  };

  void add(Chooser& chooser, const LayerRule& rule, const LayerPath& path, std::vector<Miss>& misses) const;
  void note_misspelling(Chooser& chooser, const LayerRule& rule, const LayerPath& path) const;
  static void reject_unless_loaded(const Miss& miss, const Selection& selection);
  void require_fixed_folder(const LayerRule& rule) const;
  const Found& find(const LayerRule& rule, const std::string& path, Found& unshared) const;
  [[nodiscard]] bool is_own_file(const LayerRule& rule, const FileName& file) const;
  [[nodiscard]] Found load(const LayerRule& rule, const std::string& path, Arena::Use use) const;

  const Loader& loader_;
  DocumentPtr project_;
  Syntax syntax_;
  std::vector<LayerRule> rules_;
  std::vector<std::string> own_paths_;
  NearMisses near_misses_;
  mutable std::shared_mutex mutex_;
  mutable std::map<std::pair<const LayerRule*, std::string>, Found> found_;
  mutable std::size_t found_bytes_ = 0;
};

}  // namespace lamina
