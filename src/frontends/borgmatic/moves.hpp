#pragma once

#include <functional>
#include <vector>

#include "merge/history.hpp"

namespace lamina::borgmatic {

/// A value that borgmatic takes from where it is written and puts elsewhere.
struct Move {
  KeyPath from;
  KeyPath to;  ///< empty if it is dropped
  const Node* value = nullptr;
  const Node* replaced = nullptr;  ///< what stood at `to`
};

/// A job in borgmatic's present form, and how its old forms got there.
struct Upgraded {
  const Node* root = nullptr;
  std::vector<Move> moves;  ///< in order
};

using HistoryAsWritten = std::function<std::vector<Step>(const KeyPath&)>;

/// The history of a key, with that of all that was moved there.
std::vector<Step> trace_through(const Upgraded& job, const KeyPath& key, const HistoryAsWritten& as_written);

}  // namespace lamina::borgmatic
