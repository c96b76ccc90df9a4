#pragma once

#include "frontends/hiera/budget.hpp"

namespace lamina::hiera {

/// A list or mapping from `%{alias(...)}` says where it was copied from, which reports need to hide secrets.
/// A merge would lose that record, so this moves it to the scalars inside.
const Node* spread_aliases(Arena& arena, Budget& budget, const Node& value);

}  // namespace lamina::hiera
