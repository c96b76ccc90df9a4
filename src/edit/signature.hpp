#pragma once

#include <string>
#include <vector>

#include "fleet/parallel.hpp"
#include "model/inputs.hpp"

namespace lamina {

/// What an edit must leave as it is: each host's name, with a hash of its result, of what is secret in it,
/// and of any order of keys that its program sees. A schema judges the result alone, so its verdict follows.
using FleetSignature = std::vector<std::pair<std::string, std::uint64_t>>;

/// Empty if the project does not open.
FleetSignature sign_fleet(const Inputs& inputs, const Schedule& schedule);

}  // namespace lamina
