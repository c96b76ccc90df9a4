#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "model/project_model.hpp"
#include "report/lint/ledger.hpp"

namespace lamina::audit {

/// Counts the uses of what is written in hosts' layers, and audits the merges inside their files.
///
/// A host only adds to the count of each shared value that it reaches. What is inside those values is gone
/// through later, once for all the hosts.
class UseCounter {
 public:
  explicit UseCounter(Ledger& ledger) : ledger_(ledger) {}

  void add(const Selection& selection);
  /// Moves here the work that `other` has put off.
  void take(UseCounter& other);
  /// Does the work that was put off.
  void finish();

 private:
  using Uses = std::unordered_map<const Node*, std::uint64_t>;

  void spread(const Uses& roots, bool defers);
  void count(const Node& node, std::uint64_t uses);

  Ledger& ledger_;
  Uses deferred_;
  std::vector<std::shared_ptr<const void>> owners_;  ///< of the deferred nodes
  std::size_t hosts_kept_ = 0;
};

}  // namespace lamina::audit
