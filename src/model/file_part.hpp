#pragma once

#include "model/selection.hpp"

namespace lamina {

/// Whether the value at a path, which must exist, is `!secret` or lies in one that is.
bool is_under_secret(const Node& root, const KeyPath& path);

/// What stands at `from` in a file, put under a key path, as a layer that still needs its rules and its
/// reason. It has no value if the file or the part is empty. Fails if the part is missing.
Layer part_of_file(const DocumentPtr& file, const KeyPath& from, const KeyPath& under,
                   const Origin& asked_at);

}  // namespace lamina
