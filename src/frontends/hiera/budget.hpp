#pragma once

#include <cstddef>

#include "value/node.hpp"

namespace lamina::hiera {

/// What one host's lookups may cost. Its result alone cannot bound that: a few lines of aliases stand for
/// millions of values, and a merge may go through them all only to drop them.
class Budget {
 public:
  /// Counts what interpolation gives, toward the limits on a result.
  void make(std::size_t values, std::size_t bytes, const Origin& origin);
  /// Counts values that are looked at, whether or not they reach the result.
  void work(std::size_t values, const Origin& origin);
  /// The same, for all inside a node. A long text counts as several values.
  void walk(const Node& node);

  /// Counts the patterns of `lookup_options` that a key has to be matched against.
  void try_patterns(std::size_t count, const Origin& origin);

  /// Then other keys would fail for no fault of their own.
  [[nodiscard]] bool is_spent() const;

 private:
  std::size_t values_ = 0;
  std::size_t bytes_ = 0;
  std::size_t work_ = 0;
  std::size_t patterns_ = 0;
};

}  // namespace lamina::hiera
