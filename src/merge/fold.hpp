#pragma once

#include <span>
#include <vector>

#include "merge/directives.hpp"
#include "merge/matching.hpp"
#include "value/build.hpp"
#include "value/key_path.hpp"

namespace lamina {

/// How an operand meets what is below it.
///
/// | lower, then higher | include             | patch                            |
/// |--------------------|---------------------|----------------------------------|
/// | mapping, mapping   | merged key by key   | merged key by key                |
/// | list, list         | appended            | replaced, unless appending_patch |
/// | scalar, scalar     | higher wins         | higher wins                      |
/// | different kinds    | an error            | higher wins                      |
/// | anything, null     | a scalar like any   | the key is deleted               |
/// | tags               | spent, and recorded | applied and removed              |
enum class Rules : std::uint8_t {
  include,
  anchor,       ///< YAML's own `<<`: each key replaces the one below
  over_anchor,  ///< the same, but a value with a merge tag follows include rules
  base,         ///< the first of a stack of files: taken as it is, nulls included, less its tags
  patch,
  appending_patch,
  wary_patch,  ///< an untagged list over a list is an error, for those who are used to lists that append
  // Other programs' merges, which have no tags, and in which a null is a value like any other.
  merging,        ///< mappings merge key by key, and all else replaces
  merging_union,  ///< the same, but a list gains the items that it lacks, as in Salt
  replacing,      ///< each top-level key replaces the one below
};

struct Operand {
  const Node* value;
  Rules rules;
  Origin via;                  ///< the `<<` or `!include` that brought it, if any
  bool blank_deletes = false;  ///< in a patch, as it does in Salt's settings files
};

/// What a mapping was merged from, lowest first. Folding them again gives the mapping, which is how
/// explain and lint see inside a file. An operand may have sources of its own, at any depth.
struct Sources {
  std::vector<Operand> operands;
};

enum class Action : std::uint8_t { set, merge, append, prepend, omit, remove };

std::string_view to_string(Action action);

/// Sees what a fold does. A path has a key for each mapping on the way, and null for each list item.
class MergeObserver {
 public:
  using Path = std::span<const Node* const>;

  virtual ~MergeObserver() = default;

  /// `higher` meets `lower`, which is null if nothing is there. For `set` and `remove`, `lower` is sealed,
  /// and what is inside the two is not reported. Otherwise it may be a draft, valid only in this call.
  virtual void met(Path path, const Node* lower, const Node& higher, Action action) = 0;
  /// An `!omit` removed at least one item. Comes after `met` for its list.
  virtual void omitted(Path /*path*/, const Node& /*omit*/) {}
};

/// The one merge: a left fold of operands, lowest first. It is not associative.
class Fold {
 public:
  struct Options {
    MergeObserver* observer = nullptr;
    bool record_sources = false;  ///< on each mapping that is merged, below the top
  };

  /// `start` is the result so far, or null for nothing.
  Fold(Arena& arena, const Node* start, Options options);
  explicit Fold(Arena& arena, const Node* start = nullptr) : Fold(arena, start, Options{}) {}

  void add(const Operand& operand);

  /// Seals the result so far, which later operands then leave alone. Null if there is nothing.
  const Node* result();
  /// The result so far, which may be a draft: good for `find` until the next `add`.
  [[nodiscard]] const Node* peek() const { return value_; }
  /// Entries and items visited, for callers that must bound their time.
  [[nodiscard]] std::size_t work() const { return work_; }

 private:
  friend class Merge;

  Arena& arena_;
  Options options_;
  const Node* value_;
  std::vector<const Node*> path_;
  ItemIndexes indexes_;
  std::size_t arena_bytes_at_start_;
  std::size_t most_values_ = 0;  ///< upper bounds, so that limits seldom need a count
  std::size_t most_bytes_ = 0;
  std::size_t work_ = 0;
};

}  // namespace lamina
