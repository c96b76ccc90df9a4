#pragma once

#include <optional>
#include <vector>

#include "schema/subschema.hpp"

namespace lamina::schema {

/// One thread's verdicts on the subtrees that hosts share. A new verdict takes the slot of an old one, so it
/// needs no bookkeeping and never grows.
class VerdictCache {
 public:
  /// Null for a thread's first document, which is often its only one.
  static VerdictCache* for_next_document() {
    thread_local VerdictCache cache;
    if (!std::exchange(cache.has_seen_one_, true)) return nullptr;
    cache.slots_.resize(std::size_t{1} << slot_bits);
    return &cache;
  }

  [[nodiscard]] std::optional<bool> find(const Subschema& schema, const Node& value) const {
    const Slot& slot = slots_[index_of(schema, value)];
    if (slot.value != &value || slot.arena != value.arena || slot.serial != schema.serial)
      return std::nullopt;
    return slot.passes;
  }

  void keep(const Subschema& schema, const Node& value, bool passes) {
    slots_[index_of(schema, value)] = {&value, schema.serial, value.arena, passes};
  }

 private:
  static constexpr unsigned slot_bits = 16;

  struct Slot {
    const Node* value = nullptr;  ///< never followed: its arena may be gone
    std::uint64_t serial = 0;
    std::uint32_t arena = 0;
    bool passes = false;
  };

  static std::size_t index_of(const Subschema& schema, const Node& value) {
    return (std::hash<const Node*>{}(&value) + (schema.serial << 32U)) * 0x9E3779B97F4A7C15U >>
           (64 - slot_bits);
  }

  std::vector<Slot> slots_;
  bool has_seen_one_ = false;
};

}  // namespace lamina::schema
