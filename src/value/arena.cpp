#include "value/arena.hpp"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "os/system.hpp"
#include "value/cancel.hpp"

namespace lamina {
namespace {

// Small at first, since most files are, and allocators keep such blocks at hand; then growing with the arena,
// to keep the blocks few.
constexpr std::size_t smallest_block = 1024;
constexpr std::size_t largest_block = std::size_t{8} << 20;

std::atomic<std::uint32_t> last_shared_id{0};

}  // namespace

struct Arena::Block {
  Block* previous;
};

Arena::Arena(Use use) : id_(use == Use::shared ? ++last_shared_id : 0) {}

Arena::~Arena() {
  while (blocks_ != nullptr) ::operator delete(std::exchange(blocks_, blocks_->previous));
}

void Arena::grow(std::size_t at_least) {
  stop_if_cancelled();
  const std::size_t size =
      std::max(sizeof(Block) + at_least, std::clamp(bytes_, smallest_block, largest_block));
  auto* memory = static_cast<char*>(::operator new(size));
  os::prefer_large_pages(memory, size);
  blocks_ = new (memory) Block{blocks_};
  next_ = memory + sizeof(Block);
  end_ = memory + size;
  bytes_ += size;
}

std::string_view Arena::copy(std::string_view text) {
  if (text.empty()) return "";
  return {static_cast<const char*>(std::memcpy(allocate(text.size()), text.data(), text.size())),
          text.size()};
}

}  // namespace lamina
