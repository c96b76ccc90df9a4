#pragma once

#include <cstdint>
#include <vector>

#include "value/node.hpp"
#include "write/buffer.hpp"

namespace lamina {

/// The text of the lists and mappings that hosts share, in about 24 MiB.
///
/// A subtree is only noted when it is first seen, and its text is kept the second time. When the cache is
/// full it starts again: that costs two hosts' writing, and needs no bookkeeping on a hit.
class TextCache {
 public:
  void start_document();

  /// Adds the node's text at this indent to `out`, by calling `write` unless it is remembered.
  template <typename Write>
  void put(Buffer& out, const Node& node, std::size_t indent, Write write) {
    const bool is_shared = node.arena != 0 && !slots_.empty();
    if (is_shared) {
      const Slot& slot = slot_for(&node, node.arena, indent);
      if (slot.size != 0) {
        out.put({texts_.text().data() + slot.offset, slot.size});
        return;
      }
    }
    const std::size_t start = out.size();
    const bool keeps = is_shared && start_keeping(node, indent);
    if (node.depth > 1 && node.is_mapping() && !slots_.empty()) prefetch_values(node);
    write();
    if (keeps) keep(node, indent, out.text().substr(start));
  }

 private:
  struct Slot {
    const Node* node = nullptr;  ///< never followed: its arena may be gone
    std::uint32_t arena = 0;
    std::uint32_t indent = 0;
    std::uint32_t offset = 0;
    std::uint32_t size = 0;  ///< 0 until the text is kept
  };

  /// The indent is left out: a subtree has few, and a parent can then find its values' slots.
  static std::size_t home_of(const Node* node, std::uint32_t arena) {
    return (std::hash<const Node*>{}(node) + (std::uint64_t{arena} << 24U)) * 0x9E3779B97F4A7C15U >> 40U;
  }

  /// Waiting for slots one at a time would cost as much as copying their texts.
  [[gnu::always_inline]] void prefetch_values(const Node& mapping) const {
    for (const Entry& entry : mapping.entries()) {
      const Node* value = entry.value;
      if (value->depth != 0) __builtin_prefetch(&slots_[home_of(value, value->arena) & mask_]);
    }
  }

  /// The slot with this key, or else the empty one where it belongs.
  Slot& slot_for(const Node* node, std::uint32_t arena, std::size_t indent) {
    for (std::size_t index = home_of(node, arena);; ++index) {
      Slot& slot = slots_[index & mask_];
      if (slot.node == nullptr || (slot.node == node && slot.arena == arena && slot.indent == indent))
        return slot;
    }
  }

  bool start_keeping(const Node& node, std::size_t indent);
  void keep(const Node& node, std::size_t indent, std::string_view text);
  void resize(std::size_t slots);

  std::vector<Slot> slots_;  ///< open addressing, at most half full; none before the second document
  std::size_t mask_ = 0;
  std::size_t used_ = 0;
  Buffer texts_;
  std::size_t documents_ = 0;  ///< since the cache was last empty
  bool keeping_ = false;       ///< inside a subtree whose text will be kept, so that its parts need not be
  bool full_ = false;
};

}  // namespace lamina
