#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "value/node.hpp"

namespace lamina {

/// The copies of shared nodes, by Node::arena and address.
using DetachedCopies = std::map<std::pair<std::uint32_t, const Node*>, const Node*>;

/// A copy of a result's value that needs no other arena, and has no origins.
const Node* detach(Arena& arena, const Node& node, DetachedCopies& copies);

}  // namespace lamina
