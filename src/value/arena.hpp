#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace lamina {

/// The memory of some nodes, released all at once. One thread fills it; any may then read it.
///
/// A count in each node was rejected: copying a mapping would touch a contended cache line for each
/// child. Instead an arena keeps alive the other arenas that its nodes point into.
class Arena {
 public:
  /// Many hosts will see the nodes of a `shared` arena, so work done on them is worth remembering.
  enum class Use : std::uint8_t { once, shared };

  explicit Arena(Use use = Use::once);
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  /// Uninitialised, and aligned for a pointer.
  void* allocate(std::size_t bytes) {
    bytes = (bytes + alignof(void*) - 1) & ~(alignof(void*) - 1);
    if (bytes > static_cast<std::size_t>(end_ - next_)) grow(bytes);
    return std::exchange(next_, next_ + bytes);
  }

  template <typename T>
  T* make(T value) {
    if constexpr (std::is_trivially_destructible_v<T>) {
      return new (allocate(sizeof(T))) T(std::move(value));
    } else {
      auto owned = std::make_shared<T>(std::move(value));
      keep(owned);
      return owned.get();
    }
  }

  template <typename T>
  std::span<const T> copy(std::span<const T> items) {
    static_assert(std::is_trivially_copyable_v<T>);
    auto* first = static_cast<T*>(allocate(items.size_bytes()));
    std::uninitialized_copy(items.begin(), items.end(), first);
    return {first, items.size()};
  }

  std::string_view copy(std::string_view text);

  void keep(std::shared_ptr<const void> owner) {
    if (kept_.empty()) kept_.reserve(4);
    kept_.push_back(std::move(owner));
  }

  /// Unique among shared arenas, and 0 for the others.
  [[nodiscard]] std::uint32_t id() const { return id_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  struct Block;
  void grow(std::size_t at_least);

  char* next_ = nullptr;
  char* end_ = nullptr;
  Block* blocks_ = nullptr;
  std::size_t bytes_ = 0;
  std::uint32_t id_;
  std::vector<std::shared_ptr<const void>> kept_;
};

}  // namespace lamina
