#pragma once

#include <functional>

#include "secrets/knowledge.hpp"

namespace lamina {

/// Visits all that is written in layers: their values, what those overrode inside a file, and each `!omit`.
/// What several hosts share is visited once at each key path.
class LayerWalk {
 public:
  /// One node, with the way to it. A merge's source has its mapping above it, and neither key nor item.
  struct Stop {
    const Node& node;
    const Stop* above = nullptr;
    const Node* key = nullptr;
    bool is_item = false;
    std::optional<std::size_t> index;  ///< none for an `!omit`
    std::uint64_t path_hash = 0;
    std::size_t depth = 0;
    bool is_in_list = false;
    mutable std::optional<Position> position;
    mutable MarkedPath* marks = nullptr;
  };
  using Visitor = std::function<void(const Stop&)>;

  explicit LayerWalk(const Knowledge& knowledge) : knowledge_(knowledge) {}

  /// False if it gave up: overridden values count, so a small result may hide a vast walk.
  [[nodiscard]] bool run(const Node& root, bool is_fact, const Visitor& visit);
  /// Worked out when it is first asked for, which for most stops is never.
  const Position& position_of(const Stop& stop) const;

 private:
  bool descend(const Stop& stop, const Visitor& visit);

  const Knowledge& knowledge_;
  bool is_fact_ = false;
  std::size_t visits_ = 0;
  std::unordered_set<std::uint64_t> shared_seen_;
  std::unordered_set<std::uint64_t> sources_seen_;  ///< in this tree
};

}  // namespace lamina
