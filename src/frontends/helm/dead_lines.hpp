#pragma once

#include "model/project_model.hpp"

namespace lamina::helm {

/// Tells lint which of the user's values repeat what is below them and, with `finds_overridden`, which never
/// win. Helm's merge is run again without them, since a mapping can matter there just by being written.
void audit_release(const Selection& selection, bool finds_overridden, MergeAudit& audit);

}  // namespace lamina::helm
