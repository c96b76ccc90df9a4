#pragma once

#include <vector>

#include "value/key_pattern.hpp"

namespace lamina {

/// The project file's `secrets`, which correct the guess at what is secret.
struct SecretPatterns {
  std::vector<KeyPattern> hide;
  std::vector<KeyPattern> show;
};

/// Fails if it has the wrong shape.
SecretPatterns read_secret_patterns(const Node& setting);

}  // namespace lamina
