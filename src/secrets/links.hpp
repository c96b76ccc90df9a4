#pragma once

#include "secrets/layer_walk.hpp"

namespace lamina {

/// A tree with anchors or references, by which a secret's place makes other places secret.
struct LinkedTree {
  const Node* root;
  bool is_fact;
  const ProjectModel* model;
  std::shared_ptr<const void> owner;
};

/// Whether it is a reference, or a string that may hold one.
bool may_refer(const LayerWalk::Stop& stop);
/// Any layer may make a link's place secret, so this comes last. It goes on until it learns nothing new.
void follow_links(Knowledge& known, std::span<const LinkedTree> trees);

}  // namespace lamina
