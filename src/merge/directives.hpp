#pragma once

#include "value/steering.hpp"

// How merge tags are spent, passed on and removed. What they do to values is in merge/fold.cpp.
namespace lamina {

/// Empty for a node without tags.
const Steering& steering_of(const Node& node);

/// Gives the result of a merge inside a layer the tags that it keeps. `lower_kind` and `lower` describe
/// the value that was below it.
const Node* pass_on_steering(Arena& arena, const Node& result, Kind lower_kind, const Steering& lower,
                             const Steering& higher);

/// The value without its merge tags, `!omit`s and `!delete`d keys. Nulls stay.
const Node* strip_steering(Arena& arena, const Node& value);

/// For a file that is rendered alone: fails for each tag that nothing could ever be merged with.
void reject_idle_tags(const Node& root);

}  // namespace lamina
