#pragma once

#include "merge/rewrites.hpp"
#include "value/steering.hpp"

// How merge tags are spent, passed on and removed. What they do to values is in merge/fold.cpp.
namespace lamina {

/// The value below a merge, as it was before.
struct Below {
  explicit Below(const Node& node)
      : kind(node.kind), steering(steering_of(node)), is_draft(node.has(draft)) {}

  Kind kind;
  const Steering& steering;
  bool is_draft;
};

/// Gives the result of a merge inside a layer the tags that it keeps.
const Node* pass_on_steering(Arena& arena, const Node& result, const Below& below, const Steering& higher);

/// The value without its merge tags, `!omit`s and `!delete`d keys. Nulls stay.
const Node* strip_steering(Arena& arena, const Node& value, Rewrites& stripped);

/// For a file that is rendered alone: fails for each tag that nothing could ever be merged with.
void reject_idle_tags(const Node& root);

}  // namespace lamina
