#pragma once

#include "value/node.hpp"

// Layers as a person would write them. These trees are for the YAML writer alone: see Extra::layer_tag.
namespace lamina::factoring {

/// The value that turns `below`, which may be null, into `wanted`. Null if they are equal already.
const Node* patch_between(Arena& arena, const Node* below, const Node& wanted);

/// The same, for two whole configurations.
const Node* layer_between(Arena& arena, const Node& below, const Node& wanted);

/// A list that adds these items to the one below.
const Node* appending(Arena& arena, const Node& items);

}  // namespace lamina::factoring
