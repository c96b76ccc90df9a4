#pragma once

#include <span>

#include "model/selection.hpp"

// Salt and Ansible merge some files with each other before the result meets what is below. Layers stay flat
// wherever that gives the same, so that each has its own reason and hosts can share their folds.
namespace lamina {

/// `{}` if there are none.
const Node* fold_layers(Arena& arena, std::span<const Layer> layers);

/// Whether a mapping replaces something else: together the layers would merge with a lower mapping, but one
/// by one they would replace it. The same goes for lists, where they merge.
bool is_cut(std::span<const Layer> layers);

/// Their fold as one layer, without a reason. Explain still sees each of them in it.
Layer join_layers(Arena& arena, std::span<const Layer> layers);

}  // namespace lamina
