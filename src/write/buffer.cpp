#include "write/buffer.hpp"

#include <algorithm>

namespace lamina {

void Buffer::grow(std::size_t bytes) {
  constexpr std::size_t smallest = 256;
  const std::size_t used = size();
  const std::size_t capacity = std::max({smallest, used + bytes, 2 * used});
  auto larger = std::make_unique_for_overwrite<char[]>(capacity);  // NOLINT(*-avoid-c-arrays)
  std::copy_n(memory_.get(), used, larger.get());
  memory_ = std::move(larger);
  end_ = memory_.get() + used;
  limit_ = memory_.get() + capacity;
}

}  // namespace lamina
