#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <string_view>

namespace lamina {

/// Growing text. Unlike std::string it lends out room without filling it, so that a whole line can be
/// written after one check, and abandoned for free.
class Buffer {
 public:
  /// So many bytes past the room asked for may be overwritten too, for copies of a fixed size.
  static constexpr std::size_t slack = 32;

  /// Where to write up to `bytes`. They become part of the text at `commit`.
  [[nodiscard]] char* room(std::size_t bytes) {
    if (bytes + slack > static_cast<std::size_t>(limit_ - end_)) grow(bytes + slack);
    return end_;
  }
  void commit(char* end) { end_ = end; }

  void put(char c) {
    *room(1) = c;
    ++end_;
  }
  void put(std::string_view text) {
    if (text.empty()) return;
    std::memcpy(room(text.size()), text.data(), text.size());
    end_ += text.size();
  }
  void put_spaces(std::size_t count) { end_ = fill_spaces(room(count), count); }

  /// Writes into room, and returns the end.
  static char* fill_spaces(char* at, std::size_t count) {
    std::memset(at, ' ', slack);
    if (count > slack) std::memset(at, ' ', count);
    return at + count;
  }

  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(end_ - memory_.get()); }
  [[nodiscard]] std::string_view text() const { return {memory_.get(), size()}; }
  void truncate(std::size_t size) { end_ = memory_.get() + size; }

 private:
  void grow(std::size_t bytes);

  std::unique_ptr<char[]> memory_;  // NOLINT(*-avoid-c-arrays): a vector would zero it
  char* end_ = nullptr;
  char* limit_ = nullptr;
};

}  // namespace lamina
