#pragma once

#include <vector>

#include "model/inputs.hpp"
#include "model/inventory.hpp"

namespace lamina {

/// The inventory's hosts that `--host` and `--where` leave, in order.
std::vector<std::size_t> pick_hosts(const Inventory& inventory, const Inputs& inputs, Dialect dialect);

}  // namespace lamina
