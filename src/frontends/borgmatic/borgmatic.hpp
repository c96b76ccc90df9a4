#pragma once

#include "model/front_end.hpp"

namespace lamina::borgmatic {

/// borgmatic's jobs as hosts. Each gets what `parse_configuration` gives with `resolve_env=False`.
extern const FrontEnd front_end;

}  // namespace lamina::borgmatic
