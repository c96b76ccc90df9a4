#pragma once

#include <mutex>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "model/project_model.hpp"

namespace lamina {

/// The folds of lower layers that hosts have in common. Only prefixes can be shared, since the merge is
/// not associative. Any thread may use it.
///
/// A prefix is kept once enough hosts have asked for it, and the bar rises as the cache fills. That
/// bounds the memory with no eviction, which a fleet with many rare prefixes would only churn.
class PrefixCache {
 public:
  struct Advice {
    Tree start;                     ///< the longest known fold; it has no root if there is none
    std::size_t length = 0;         ///< how many layers that covers
    std::size_t worth_keeping = 0;  ///< a longer prefix to fold and `keep`, or 0
    std::size_t ticket = 0;
  };

  Advice advise(std::span<const Layer> layers);
  void keep(std::size_t ticket, Tree fold);

 private:
  struct Edge {
    std::size_t parent;
    const Node* value;
    std::uint32_t arena;
    Rules rules;

    bool operator==(const Edge&) const = default;
  };
  struct EdgeHash {
    std::size_t operator()(const Edge& edge) const {
      return std::hash<const Node*>{}(edge.value) * 31 + edge.parent;
    }
  };
  struct Prefix {
    std::size_t hosts = 0;
    Tree fold;
  };

  std::mutex mutex_;
  std::unordered_map<Edge, std::size_t, EdgeHash> edges_;
  std::vector<Prefix> prefixes_{1};  ///< the first is the empty one
  std::size_t bytes_ = 0;
};

}  // namespace lamina
