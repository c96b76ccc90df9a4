#pragma once

#include <vector>

#include "merge/fold.hpp"
#include "report/lint/ledger.hpp"

namespace lamina::audit {

/// Runs one fold, of a host's layers or of a mapping's sources, and notes what becomes of each entry.
class FoldAudit final : private MergeObserver {
 public:
  /// The fold stands for this many uses of its operands, which go over `start`.
  FoldAudit(Ledger& ledger, Arena& arena, std::uint64_t uses, const Node* start = nullptr);

  void add(const Operand& operand);
  const Node* result() { return fold_.result(); }

 private:
  /// A list or mapping of the operand, on the way to the current value.
  struct Frame {
    const Node* higher = nullptr;
    /// What it meets is directly below it: its own file has merged it with nothing. For a mapping that is
    /// asked of each entry in turn.
    bool is_open = false;
    bool is_in_list = false;
    const Node* lower = nullptr;  ///< what it meets, if anything
    const Node* key = nullptr;    ///< null unless it is an entry that sets a value
    bool has_added_key = false;   ///< so far
  };
  /// A value that takes the place of another.
  struct Replacement {
    const Node& higher;
    bool removes;
    unsigned marks;
  };

  void met(Path path, const Node* lower, const Node& higher, Action action) override;
  void omitted(Path path, const Node& omit) override;

  bool enter(Path path, const Node& higher);
  void merged(Path path, const Node& lower, const Node& higher, bool is_open);
  void replaced(const Node& lower, const Node& higher, bool is_open);
  void bury(const Node& lower, const Node* successor, const Replacement& by);
  void met_nothing(const Node& higher, bool is_open, bool is_root);
  void need_all(const Node& item);

  [[nodiscard]] bool is_in_file() const { return rules_ <= Rules::over_anchor; }
  [[nodiscard]] bool holds_place(const Node& lower) const;
  [[nodiscard]] bool leaves_as_is(const Node& lower, const Node& higher) const;
  [[nodiscard]] bool is_blind_to_lower(const Node& higher) const;
  [[nodiscard]] bool removes(const Node& higher) const;
  void mark(const Node& node, unsigned marks) { ledger_.tally(node.origin).marks |= marks; }
  void count_idle(const Node& node, unsigned marks);

  Ledger& ledger_;
  Arena& arena_;
  std::uint64_t uses_;
  Fold fold_;
  Rules rules_ = Rules::include;
  std::vector<Frame> frames_;
};

}  // namespace lamina::audit
