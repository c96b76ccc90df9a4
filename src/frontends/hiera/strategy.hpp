#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "frontends/hiera/budget.hpp"
#include "frontends/hiera/environment.hpp"
#include "frontends/hiera/knockout.hpp"

namespace lamina::hiera {

/// How the values that several files give for one key become one.
///
/// | method | result                                                                     |
/// |--------|----------------------------------------------------------------------------|
/// | first  | the highest                                                                |
/// | unique | lists and scalars, flattened into one list, highest first, without repeats |
/// | hash   | mappings, merged at their top level                                        |
/// | deep   | mappings merged at every level, and lists joined, lowest first             |
struct Strategy {
  enum class Method : std::uint8_t { first, unique, hash, deep };

  Method method = Method::first;
  Origin origin;  ///< of the option that chose it
  std::optional<Knockout> knockout;
  bool merge_hash_arrays = false;
  bool sort_merged_arrays = false;
  bool overwrite_arrays = false;
  bool reversed = false;  ///< lower values win
};

/// From the value of a `merge` option; null gives `first`.
Strategy read_strategy(const Node* merge, const Environment& environment);

/// Merges values, highest first, that were found among `candidates` places. Null if there are none.
///
/// Puppet does so three times over: for a level's files, for a hierarchy's levels, and for the environment
/// and the module. That shows in the result, and so does whether there was more than one candidate.
const Node* merge_found(Arena& arena, Budget& budget, const Strategy& strategy, std::string_view key,
                        std::span<const Node* const> values, std::size_t candidates);

}  // namespace lamina::hiera
