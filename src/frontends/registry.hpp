#pragma once

#include <span>

#include "model/front_end.hpp"

namespace lamina {

/// lamina's own comes first. The others' markers are looked for in this order.
std::span<const FrontEnd* const> built_in_front_ends();

}  // namespace lamina
