#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "secrets/inclusions.hpp"
#include "value/expression.hpp"

namespace lamina {

enum class Secrecy : std::uint8_t {
  none,
  named,   ///< at or under a secret name: its strings and numbers are hidden
  tagged,  ///< at or under a `!secret`: hidden whole
};

/// What one layer's `name` says of the `value` beside it.
enum class PairName : std::uint8_t {
  absent,  ///< another layer may give the name
  plain,
  computed,  ///< not yet resolved, so it may turn out to be secret
  secret,
};

PairName pair_name(std::string_view name);
PairName pair_name(const Node* mapping);

/// A key path at or under which some layer has something to do with secrets.
struct Spot {
  Secrecy secrecy = Secrecy::none;
  bool may_be_secret_pair = false;  ///< some layer gives it a `name` that is secret or computed
  std::map<std::string, Spot, std::less<>> keys;
  /// Indexes shift as lists merge, so an item is known by several labels: see item_labels.
  std::map<std::string, std::set<const Spot*>> labels;
  std::map<std::string, Spot> items;
  std::set<std::string> merge_fields;       ///< of each `!merge:FIELD` on this list
  std::map<std::string, Reference> copies;  ///< what each `!ref` here reads, by its text
};

/// What is known of one key path, during a walk down a tree.
struct Cursor {
  Secrecy secrecy = Secrecy::none;
  std::vector<const Spot*> spots;
  bool merges_with_secret_pair = false;  ///< an item that a `!merge:FIELD` joins with one

  void join(const Cursor& other);
  [[nodiscard]] bool is_secret() const { return secrecy != Secrecy::none; }

  /// One step down. The name and the item make the answer more exact.
  [[nodiscard]] Cursor at_key(std::string_view key, PairName name) const;
  [[nodiscard]] Cursor at_item(std::optional<std::size_t> index, const Node* item) const;
};

/// Where the secrets of some hosts are. Nodes do not last, as a host's own files are read again when they
/// are next needed, so it holds paths, names and stamps.
class SecretMap {
 public:
  Spot configuration;
  Spot facts;
  /// Values that are secret wherever they end up, by stamp_of: those behind aliases, and in list items.
  std::unordered_map<std::uint64_t, Secrecy> stamps;
  /// The last key of each path that is tagged, for excerpts of files whose key paths are not known.
  std::set<std::string, std::less<>> tagged_names;
  /// Keys that are secret at any path: those tagged in a file that could not be placed in the configuration,
  /// and those that Hiera turns into a secret name.
  std::set<std::string, std::less<>> stray_names;
  /// Files whose root is the configuration's, and files that are or may be somewhere else too.
  std::set<std::string, std::less<>> root_files;
  std::set<std::string, std::less<>> moved_files;
  /// Where settings files were put.
  std::set<std::pair<std::string, KeyPath>> mounts;
  Inclusions inclusions;

  /// Follows each `!ref` on the way. `root` is the host's result, or null.
  [[nodiscard]] Cursor locate(std::span<const PathStep> path, bool is_fact, const Node* root) const;
  /// What is known of a file's root: the configuration's, and each place where it is put or included.
  [[nodiscard]] Cursor locate_file(const std::string& name) const;
  /// Whether a file's key paths are the configuration's, and no others.
  [[nodiscard]] bool is_placed(const std::string& name) const {
    return root_files.contains(name) && !moved_files.contains(name);
  }
  /// Adds what a node says of itself: its tag and its stamp.
  void notice(Cursor& cursor, const Node& node) const;
  /// Cursor::at_key, with the stray names.
  [[nodiscard]] Cursor at_key(const Cursor& parent, std::string_view key, const Node* mapping) const;

 private:
  class Search;
  class FileSearch;
};

/// The same for a value each time that its file is read, and for its aliases.
std::uint64_t stamp_of(const Node& node);

/// By which an item is recognised in another layer: its index, where it is written, and its text or the
/// text of its fields.
std::vector<std::string> item_labels(std::optional<std::size_t> index, const Node* item,
                                     const std::set<std::string>* merge_fields);

}  // namespace lamina
