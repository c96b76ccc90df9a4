#pragma once

#include <span>
#include <string>
#include <vector>

#include "merge/fold.hpp"

namespace lamina {

/// One thing that a file did to a key.
struct Step {
  Origin origin;
  Action action;
  /// As written, so it may hold steering, `!ref`s and the like. For `omit`, a list of the `!omit` items.
  /// Null for `remove`.
  const Node* value = nullptr;
  std::size_t layer = 0;    ///< index among the layers
  std::vector<Origin> via;  ///< the `<<` and `!include` lines that brought it, innermost first
  /// Set if the step acted on a parent of the key (replaced it, deleted it, or made it a `!ref`): how many
  /// steps of the key path name that parent.
  std::optional<std::size_t> parent;
  bool replaces_parent = false;  ///< a `remove`, by giving that parent a value without the key
  bool did_nothing = false;      ///< a removal that found nothing to remove
  std::string reason;            ///< why it bears on the key, where its layer's reason does not say
};

/// All that set, extended, omitted or deleted a key, or replaced or deleted a parent of it, lowest first.
/// Runs the real merge again with an observer, inside files too.
std::vector<Step> trace(Arena& arena, std::span<const Operand> layers, const KeyPath& key);

/// For a hint: "`a.b` is deleted at x.yaml:3". Empty unless the history ends so.
std::string describe_deletion(std::span<const Step> history, const KeyPath& key);

}  // namespace lamina
