#pragma once

#include <map>
#include <span>
#include <vector>

#include "model/selection.hpp"
#include "report/lint/ledger.hpp"

namespace lamina::audit {

/// Audits the folds of hosts' layers. A lower layer that many hosts put on the same ones is only counted, and
/// audited later, once for them all.
class PrefixAudit {
 public:
  explicit PrefixAudit(Ledger& ledger) : ledger_(ledger) {}

  /// Null if there are no layers.
  const Node* fold(Arena& arena, std::span<const Layer> layers);
  /// Does the work that was put off.
  void finish();

 private:
  struct Prefix {
    std::size_t parent = 0;
    Operand last;
    std::size_t hosts = 0;
    std::uint64_t uses = 0;  ///< that have been put off
    Tree fold;
  };

  /// The prefix that is one layer longer, or 0 if it is too rare to keep.
  std::size_t extend(std::size_t prefix, const Layer& layer);

  Ledger& ledger_;
  std::vector<Prefix> prefixes_{1};  ///< the first is the empty one
  std::map<std::tuple<std::size_t, const Node*, std::uint32_t, Rules>, std::size_t> by_last_layer_;
  std::size_t bytes_ = 0;
};

}  // namespace lamina::audit
