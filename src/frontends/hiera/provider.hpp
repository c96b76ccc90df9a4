#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "frontends/hiera/environment.hpp"
#include "frontends/hiera/interpolator.hpp"
#include "value/key_table.hpp"

namespace lamina::hiera {

/// What one hierarchy (the environment's, or one of a module's two) holds for one host.
struct Provider {
  struct File {
    DataFilePtr data;
    std::size_t level;
    const Node* written;  ///< the path or glob that names it
  };
  /// A place in the order where another use of the repository may find a file that this host does not.
  struct Gap {
    std::size_t files_above;
    const Level* level = nullptr;  ///< null if nothing is known of its files
    const Node* written = nullptr;
    bool is_of_environment = false;  ///< else a variable is missing, which a manifest may set
  };
  struct Skipped {
    std::string name;
    std::string reason;
    std::optional<Gap> gap;  ///< if it is for want of a fact that is not known
  };
  /// A file that a path misses narrowly.
  struct Miss {
    std::string near_path;
    Diagnostic finding;
  };
  /// One file's value for a key.
  struct Hit {
    const Entry* entry;
    DataFile::Traits traits;
    std::uint32_t file;
    const Hit* next;  ///< in a lower file
  };

  /// Where a key is written, highest first; null if nowhere.
  [[nodiscard]] const Hit* find(const Node& key) const;
  /// Builds what `find` needs, once the files are known.
  void index(Arena& arena);

  std::span<const Level> levels;
  std::vector<std::size_t> locations;  ///< how many files each level names, missing ones too
  std::vector<File> files;             ///< highest first
  /// If there are any, every key fails: Puppet reads all the files to find `lookup_options`.
  std::vector<Diagnostic> errors;
  std::vector<Skipped> skipped;  ///< highest first
  std::vector<Gap> gaps;         ///< these two are listed along with `skipped`
  std::vector<Miss> misses;
  bool has_data_folder = false;

  /// The highest hit of each string key, in order of first appearance, lowest first.
  KeyTable<const Hit*> keys;
};

/// What is needed to find a host's files.
struct HostView {
  const Environment& environment;
  Arena& arena;
  Scope& scope;
  Interpolator& interpolator;
  std::string_view host;
  bool lists_skipped;
};

/// Finds and reads the files. `module` is empty for the environment's hierarchy.
Provider open_provider(const HostView& view, std::span<const Level> levels, std::string_view module);

/// For people: `level "common" of module ntp`.
std::string describe_level(const Level& level, std::string_view module);

}  // namespace lamina::hiera
