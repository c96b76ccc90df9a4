#pragma once

#include <span>

#include "frontends/hiera/budget.hpp"
#include "frontends/hiera/strategy.hpp"

namespace lamina::hiera {

/// Folds values, highest first, as Puppet does with the deep_merge gem.
///
/// The gem merges the result so far over each lower value in turn, and merges what the lower one lacks with
/// a shallow copy of itself. So even a value that meets nothing has its lists tidied and its knockouts spent.
/// Taking the same steps would copy the result for each file. Instead each place in the tree is folded on its
/// own, from the values that stand there and the gaps between them.
const Node* deep_merge(Arena& arena, Budget& budget, const Strategy& strategy,
                       std::span<const Node* const> values);

}  // namespace lamina::hiera
