#pragma once

#include <bitset>
#include <map>
#include <unordered_set>

#include "fleet/fleet.hpp"
#include "secrets/guess.hpp"
#include "value/hash.hpp"

namespace lamina {

/// A key path at or under which some layer has a secret that its name does not give away. Indexes shift as
/// lists merge, so all items of a list share one path, and only their labels tell them apart.
struct Marks {
  using Neighbours = std::bitset<64>;  ///< rows of the table of pairs; for an item, 0 is the one before it
  static constexpr std::string_view item_key = "[]";
  static constexpr std::uint64_t bare_option = 1;  ///< the label of `-v` and `--pin`

  Secrecy secrecy = Secrecy::none;
  /// Of the items in which that holds, besides those without one. 0 stands for all but bare options.
  std::set<std::uint64_t> labels;
  /// In some item a pair's name, or a `--password` before it, says this. It holds where they cannot be seen.
  Secrecy by_neighbour = Secrecy::none;
  Neighbours neighbours;
  bool items_change = false;  ///< of a list whose items are patched by index, or by a field that is no name
  unsigned hops = 0;          ///< the references that made this path longer
  std::map<std::string, Marks, std::less<>> below;
};

/// What is known of one key path, on the way down a tree.
struct Position {
  Secrecy guessed = Secrecy::none;  ///< which `show` lifts
  Secrecy certain = Secrecy::none;
  bool is_shown = false;
  const Marks* marks = nullptr;
  std::uint64_t label = 0;  ///< of the nearest item
  bool may_change = false;  ///< that item, with its neighbours
  std::string key;          ///< the nearest
  std::string arguments;    ///< that stand before this item, if it may be one of a command
  KeyPath path;             ///< only if a project has patterns
  std::vector<Position> copied_from;

  [[nodiscard]] Secrecy secrecy() const;
  /// Equal where all below is judged alike, if nothing was copied.
  [[nodiscard]] std::uint64_t hash() const;
  /// What to hide of a scalar or a `!format` here.
  [[nodiscard]] TextSpans secrets_of(const Node& scalar) const;
  /// Than its own shape would.
  [[nodiscard]] bool hides_more_of(const Node& scalar) const {
    if (secrecy() == Secrecy::none && arguments.empty()) return false;
    const TextSpans spans = secrets_of(scalar);
    return !spans.empty() && spans != find_secrets(scalar.text());
  }
};

/// Where the secrets of some projects are. Nodes do not last, so it holds paths, names and hashes.
struct Knowledge {
  using Reader = std::pair<const Fleet*, std::size_t>;

  static inline std::atomic<std::uint32_t> made = 0;
  std::uint32_t serial = ++made;  ///< tells it from others in a thread's memory
  std::vector<const Fleet*> fleets;
  bool has_patterns = false;
  Marks configuration;
  Marks facts;
  std::set<std::string, std::less<>> tagged_keys;  ///< the last key of each tagged path
  std::set<std::string, std::less<>> stray_keys;   ///< secret at any path, as their own is not known
  std::unordered_set<std::uint64_t> aliased_secrets;
  SoughtTexts in_templates;                               ///< which may have copied them anywhere
  std::vector<std::pair<std::uint64_t, Reader>> readers;  ///< hosts that have a file, by the hash of its name

  std::size_t revision = 0;  ///< rises with each secret that is learnt
  std::size_t paths = 0;
  bool is_complete = true;  ///< else all is taken for secret

  Marks& below(Marks& marks, std::string_view key);
  void mark(Marks& marks, Secrecy secrecy, std::uint64_t label = 0);
  /// Makes a scalar secret behind each of its aliases.
  void mark_aliases(const Node& scalar);

  [[nodiscard]] Position top(bool is_fact) const;
  /// One step down. The nodes may be null; they make the answer more exact.
  [[nodiscard]] Position at_key(const Position& above, std::string_view key, const Node* mapping) const;
  [[nodiscard]] Position at_item(const Position& above, std::size_t index, const Node* item,
                                 const Node* list) const;
  /// Adds what a node says of itself: its tag, or that an alias shares it with a secret.
  void notice(Position& position, const Node& node) const;

 private:
  void enter(Position& position, const Position& above, std::string_view key,
             std::optional<std::size_t> index, Marks::Neighbours seen) const;
};

/// The hash of its `name`, or Marks::bare_option, or 0.
std::uint64_t label_of(const Node& item);
/// The rows of the table of pairs that may have this key, on either side. For most keys there is none.
Marks::Neighbours pairs_with(std::string_view key);
/// What one entry says of the value that it names, as in `{name: API_TOKEN, value: ...}`.
Secrecy judge_neighbour(std::string_view key, const Node& name);

}  // namespace lamina
