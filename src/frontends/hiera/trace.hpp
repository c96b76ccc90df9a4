#pragma once

#include <vector>

#include "frontends/hiera/lookup.hpp"

namespace lamina::hiera {

/// What each file that has the key does to it, under the merge that applies. A step's layer counts as
/// `select_layers` does.
std::vector<Step> trace_lookup(Lookup& lookup, Arena& arena, const KeyPath& key);

}  // namespace lamina::hiera
