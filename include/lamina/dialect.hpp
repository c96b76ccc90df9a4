#pragma once

#include <cstdint>

namespace lamina {

/// Whose reading of YAML applies: `no` is a string to `yaml` and `borgmatic`, and false to the others.
enum class Dialect : std::uint8_t { yaml, borgmatic, salt, puppet, ansible, helm };

/// What a layer's untagged list does to the list below it.
enum class Lists : std::uint8_t { replace, append };

}  // namespace lamina
