#pragma once

#include "model/selection.hpp"
#include "report/diff/diff.hpp"

namespace lamina {

/// How one host's encrypted layers differ between the sides. The changes name no hosts yet.
std::vector<UnreadableChange> compare_unreadable(const Selection& before, const Selection& after);

}  // namespace lamina
