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
    if (node.arena == 0 || slots_.empty()) {
      write();
      return;
    }
    const Slot& slot = slot_for(&node, node.arena, indent);
    if (slot.size != 0) {
      out.put({texts_.text().data() + slot.offset, slot.size});
      return;
    }
    const std::size_t start = out.size();
    const bool keeps = start_keeping(node, indent);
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

  /// The slot with this key, or else the empty one where it belongs.
  Slot& slot_for(const Node* node, std::uint32_t arena, std::size_t indent) {
    const std::uint64_t hash =
        (std::hash<const Node*>{}(node) + indent + (std::uint64_t{arena} << 24U)) * 0x9E3779B97F4A7C15U;
    for (std::size_t index = hash >> 40U;; ++index) {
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
