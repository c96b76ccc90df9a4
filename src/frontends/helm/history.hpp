#pragma once

#include "merge/history.hpp"
#include "model/selection.hpp"

namespace lamina::helm {

/// Follows what stands at a key as each layer joins the real merge, so a global or an imported value is
/// traced to its own line.
std::vector<Step> trace_release(const Selection& selection, const KeyPath& key);

}  // namespace lamina::helm
