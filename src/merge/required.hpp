#pragma once

#include "value/node.hpp"

namespace lamina {

/// Fails with an error for each `!required` that is left in a folded tree. There must be one.
[[noreturn]] void fail_required(const Node& root);

/// The first `!ref`, `!format` or `!required` in a tree that holds one.
const Node& first_deferred(const Node& node);

}  // namespace lamina
