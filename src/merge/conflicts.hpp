#pragma once

#include "merge/fold.hpp"

// The errors of the merge. Each names the key at `path` and shows both values.
namespace lamina {

[[noreturn]] void reject_different_kinds(MergeObserver::Path path, const Node& lower, const Node& higher);
[[noreturn]] void reject_over_ref(MergeObserver::Path path, const Node& lower, const Node& higher);
[[noreturn]] void reject_blank(MergeObserver::Path path, const Node& lower, const Node& higher);
[[noreturn]] void reject_untagged_list(MergeObserver::Path path, const Node& lower, const Node& higher);
/// `higher` patches one item. `lower` is null if nothing is there.
[[noreturn]] void reject_missing_item(MergeObserver::Path path, const Node* lower, const Node& higher);

/// For a `!ref` that took the place of `lower`, and has turned out to be a list.
[[noreturn]] void reject_list_by_ref(const Node& lower, const Node& ref);
/// Fails if a mapping over a list comes from `--set list.0=x`, where an index was meant.
void check_for_dotted_index(MergeObserver::Path path, const Node& lower, const Node& higher);

}  // namespace lamina
