#pragma once

#include "model/hosts.hpp"
#include "model/selection.hpp"
#include "value/memo.hpp"

namespace lamina {

/// Finds out that a fold of patches and its references will succeed, for a caller that needs no result.
///
/// Plain data merges without fault, so the real merge is run on little else than the keys that have a tag or
/// a null in some layer, and those that are referred to. Any thread may use it.
class Trial {
 public:
  /// False if the host fails, or if it would take the whole merge to tell.
  [[nodiscard]] bool passes(const Host& host, const Selection& selection) const;

 private:
  struct Risks;

  [[nodiscard]] std::shared_ptr<const Risks> risks_of(const Node& layer) const;

  mutable Memo<std::shared_ptr<const Risks>> of_shared_layers_;
};

}  // namespace lamina
