#pragma once

#include <vector>

#include "model/hosts.hpp"
#include "model/inputs.hpp"

namespace lamina {

/// The inventory's hosts that `--host` and `--where` leave, in order.
std::vector<std::size_t> pick_hosts(const HostSource& inventory, const Inputs& inputs, Dialect dialect);

}  // namespace lamina
