#pragma once

#include "value/node.hpp"

namespace lamina {

/// Fails if the value of a `KEY=YAML` option is valid YAML, but is unlikely to mean what YAML makes of it:
/// Helm's `a=1,b=2` and `{x,y}`, or a password that holds `#` or starts with `&`.
void reject_misread(const Source& option, const Node& written);

}  // namespace lamina
