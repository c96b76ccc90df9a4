#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "value/node.hpp"

namespace lamina {

/// What one thread has worked out about nodes that many hosts share. It has a fixed size, so a newer entry
/// may push an older one out. `context` is whatever else the answer depends on.
template <typename Answer>
class SharedMemo {
 public:
  [[nodiscard]] const Answer* find(const Node& node, std::uint64_t context = 0) const {
    if (node.arena == 0 || slots_.empty()) return nullptr;
    const Slot& slot = slots_[position(node, context)];
    return slot.node == &node && slot.arena == node.arena && slot.context == context ? &slot.answer : nullptr;
  }

  void add(const Node& node, Answer answer, std::uint64_t context = 0) {
    if (node.arena == 0) return;
    slots_.resize(std::size_t{1} << bits);
    slots_[position(node, context)] = {&node, context, node.arena, answer};
  }

 private:
  static constexpr unsigned bits = 14;

  struct Slot {
    const Node* node = nullptr;
    std::uint64_t context = 0;
    std::uint32_t arena = 0;
    Answer answer{};
  };

  static std::size_t position(const Node& node, std::uint64_t context) {
    constexpr std::uint64_t golden = 0x9e3779b97f4a7c15;
    return (std::hash<const Node*>()(&node) + context) * golden >> (64U - bits);
  }

  std::vector<Slot> slots_;
};

/// What `ask` said when this thread last had the question, which is a well mixed hash. Each place that calls
/// it has a table of its own, of a fixed size.
template <typename Ask>
auto recently_answered(std::uint64_t question, const Ask& ask) {
  constexpr unsigned bits = 14;
  thread_local std::vector<std::pair<std::uint64_t, decltype(ask())>> answers(std::size_t{1} << bits);
  auto& slot = answers[question >> (64U - bits)];
  if (slot.first != question) slot = {question, ask()};
  return slot.second;
}

}  // namespace lamina
