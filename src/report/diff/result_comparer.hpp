#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "value/key_path.hpp"

namespace lamina {

/// Pairs of shared nodes, one from each side, that were found alike. A newer pair may push an older one out.
class AlikePairs {
 public:
  [[nodiscard]] bool contains(const Node& left, const Node& right) const;
  void add(const Node& left, const Node& right);

 private:
  struct Pair {
    const Node* left = nullptr;
    const Node* right = nullptr;
    std::uint32_t left_arena = 0;
    std::uint32_t right_arena = 0;

    bool operator==(const Pair&) const = default;
  };
  [[nodiscard]] std::size_t slot(const Pair& pair) const;

  std::vector<Pair> pairs_;
  std::size_t added_ = 0;
};

/// Finds where the two results of a host differ. Keep one for a thread's hosts: what they share is then
/// compared once.
class ResultComparer {
 public:
  /// A key on the way to a difference, with its position in the new mapping, or else in the old one.
  struct Hop {
    const Node* key;
    std::size_t position;
  };
  /// Gets null for the side that lacks the key.
  using Visitor = std::function<void(std::span<const Hop> path, const Node* before, const Node* after)>;

  /// Descends into the mappings that both sides have, and takes all else whole.
  void compare(const Node& before, const Node& after, const Visitor& visit);

 private:
  bool alike(const Node& before, const Node& after, const Visitor& visit);
  bool entries_alike(const Node& before, const Node& after, const Visitor& visit);

  AlikePairs alike_;
  std::vector<Hop> path_;
};

/// The names of the top-level keys in which two versions of a file differ. Either may be null.
std::set<std::string> differing_keys(const Node* before, const Node* after);

}  // namespace lamina
