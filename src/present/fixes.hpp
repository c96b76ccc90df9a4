#pragma once

#include <string>

#include "edit/fix.hpp"

namespace lamina {

/// `{"fixed", "edits", "findings"}`.
Tree to_tree(const Fixes& fixes);
/// How many findings were fixed, and how many lines spared.
std::string summary(const Fixes& fixes, bool is_dry_run);

}  // namespace lamina
