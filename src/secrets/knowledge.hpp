#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "fleet/fleet.hpp"
#include "secrets/guess.hpp"
#include "secrets/sought_texts.hpp"
#include "value/expression.hpp"
#include "value/hash.hpp"

namespace lamina {

/// A key path at or under which some layer has a secret that its name does not give away.
struct MarkedPath {
  Secrecy secrecy = Secrecy::none;
  /// Some layer has a value here that is secret by its neighbour: a pair's `name`, or a `--password` before
  /// it.
  bool has_neighbours = false;
  std::map<std::string, MarkedPath, std::less<>> keys;
  /// Indexes shift as lists merge, so all items share one path. Its secrecy holds in an item that shares a
  /// label with one that was marked: its index, its text, its `name`, or a field that the list is merged by.
  std::unique_ptr<MarkedPath> item;
  std::unordered_set<std::uint64_t> labels;
  bool takes_any_item = false;
  std::set<std::string, std::less<>> merge_fields;  ///< of a list
};

/// Of an item's index, of a scalar item, or of a field with its value.
inline std::uint64_t label_of(std::size_t index) { return index; }
std::uint64_t label_of(const Node& value, std::string_view field = {});

/// The key of a mapping that a neighbour makes secret, as in `{name: API_TOKEN, value: ...}` and a Kubernetes
/// Secret, and how secret.
std::pair<std::string_view, Secrecy> field_named_by_neighbour(const Node& mapping);
/// `--password`.
bool is_secret_flag(const Node& item);

inline bool is_from_template(const Node& node) {
  return node.origin.source != nullptr && node.origin.source->is_template;
}

/// What is known of one key path, on the way down a tree.
struct Position {
  struct Item {
    const MarkedPath* list;
    const Node* node;
    std::optional<std::size_t> index;
  };

  Secrecy guessed = Secrecy::none;  ///< which `show` lifts
  Secrecy certain = Secrecy::none;
  bool is_shown = false;
  const MarkedPath* marks = nullptr;
  std::vector<Item> items;  ///< on the way, while there are marks
  std::string key;          ///< the nearest
  std::string arguments;    ///< that stand before this item, if it may be one of a command
  KeyPath path;             ///< only if a project has patterns
  std::vector<Position> copied_from;

  [[nodiscard]] Secrecy secrecy() const;
  /// Equal where all below is judged alike, if it is in no marked item and nothing was copied.
  [[nodiscard]] std::uint64_t hash() const;
  /// What to hide of a scalar or a `!format` here.
  [[nodiscard]] std::vector<TextSpan> secrets_of(const Node& scalar) const;
};

/// Where the secrets of some projects are. Nodes do not last, as a host's own files are read again when they
/// are next needed, so it holds paths, names and hashes.
struct Knowledge {
  /// A host that has a file among its layers or its facts.
  struct Reader {
    const Fleet* fleet;
    std::size_t host;
    bool is_of_facts;
    auto operator<=>(const Reader&) const = default;  // NOLINT(modernize-use-nullptr): clang 14 errs
  };

  static inline std::atomic<std::uint32_t> made = 0;
  std::uint32_t serial = ++made;  ///< tells it from others in a thread's memory
  std::vector<const Fleet*> fleets;
  bool has_patterns = false;
  MarkedPath configuration;
  MarkedPath facts;
  /// Keys that are secret at any path: those tagged in a file that did not load, and those that are
  /// interpolated into a secret name.
  std::set<std::string, std::less<>> stray_keys;
  std::set<std::string, std::less<>> tagged_keys;  ///< the last key of each tagged path
  std::unordered_set<std::uint64_t> anchored_secrets;
  SoughtTexts in_templates;                                      ///< which may have copied them anywhere
  std::unordered_map<std::string, std::vector<Reader>> readers;  ///< by the file's name

  [[nodiscard]] Position top(bool is_fact) const;
  /// One step down. The parent and the item may be null; they make the answer more exact.
  [[nodiscard]] Position at_key(const Position& above, std::string_view key, const Node* mapping) const;
  [[nodiscard]] Position at_item(const Position& above, std::optional<std::size_t> index, const Node* item,
                                 const Node* list) const;
  [[nodiscard]] Position at_step(const Position& above, const PathStep& step, const Node* parent) const;
  /// Adds what a node says of itself: its tag, or that an alias shares it with a secret.
  void notice(Position& position, const Node& node) const;
  /// Makes a scalar secret behind each of its aliases.
  void add_anchored_secret(const Node& scalar);

 private:
  void enter(Position& position, const Position& above, const PathStep& step, const MarkedPath* marks) const;
};

}  // namespace lamina
