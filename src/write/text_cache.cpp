#include "write/text_cache.hpp"

#include <utility>

#include "value/limits.hpp"

namespace lamina {
namespace {

constexpr std::size_t fewest_slots = std::size_t{1} << 10U;
constexpr std::size_t most_slots = std::size_t{1} << 17U;
constexpr std::size_t most_text = 21 * limits::mebibyte;
/// Of a larger subtree the parts are kept instead.
constexpr std::size_t largest_subtree = limits::mebibyte;
/// Hosts so large that one fills the cache still get some use of it.
constexpr std::size_t fewest_documents = 16;

}  // namespace

void TextCache::start_document() {
  keeping_ = false;
  ++documents_;
  if (documents_ == 2 && slots_.empty()) {
    resize(fewest_slots);
    static_cast<void>(texts_.room(most_text));  // untouched pages cost nothing, and growing would copy
  } else if (full_ && documents_ > fewest_documents) {
    slots_.assign(slots_.size(), {});
    texts_.truncate(0);
    used_ = documents_ = 0;
    full_ = false;
  }
}

bool TextCache::start_keeping(const Node& node, std::size_t indent) {
  if (keeping_ || node.bytes > largest_subtree) return false;
  Slot& slot = slot_for(&node, node.arena, indent);
  if (slot.node != nullptr) {
    keeping_ = true;
  } else if (2 * used_ >= most_slots) {
    full_ = true;
  } else {
    slot = {&node, node.arena, static_cast<std::uint32_t>(indent)};
    if (2 * ++used_ > slots_.size()) resize(2 * slots_.size());
  }
  return keeping_;
}

void TextCache::keep(const Node& node, std::size_t indent, std::string_view text) {
  keeping_ = false;
  if (texts_.size() + text.size() > most_text) {
    full_ = true;
    return;
  }
  Slot& slot = slot_for(&node, node.arena, indent);
  slot.offset = static_cast<std::uint32_t>(texts_.size());
  slot.size = static_cast<std::uint32_t>(text.size());
  texts_.put(text);
}

void TextCache::resize(std::size_t slots) {
  const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(slots));
  mask_ = slots - 1;
  for (const Slot& slot : old) {
    if (slot.node != nullptr) slot_for(slot.node, slot.arena, slot.indent) = slot;
  }
}

}  // namespace lamina
