#pragma once

#include <string_view>
#include <system_error>
#include <utility>

namespace lamina::os {

/// Owns a file descriptor, or none if its number is negative.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() { close(); }

  [[nodiscard]] bool is_open() const { return number_ >= 0; }
  [[nodiscard]] int get() const { return number_; }
  /// Some file systems report a failed write only here.
  std::error_code close();

 private:
  int number_;
};

/// Writes the whole text to a file descriptor.
std::error_code write_all(int descriptor, std::string_view text);

/// `errno`.
std::error_code last_error();
/// Throws `errno` as a std::system_error, unless a call has succeeded.
void require(bool succeeded);

}  // namespace lamina::os
