#pragma once

#include "frontends/salt/parts.hpp"

namespace lamina::salt {

/// To Salt an anchored mapping and its aliases are one object, so what a later file merges into one of them
/// shows in all. Where that happens, this adds a last part with those changes.
void add_changes_through_aliases(Selection& selection, Parts& parts, bool explains);

}  // namespace lamina::salt
