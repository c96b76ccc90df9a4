#include "os/descriptor.hpp"

#include <poll.h>
#include <unistd.h>

#include <cerrno>

namespace lamina::os {

std::error_code Descriptor::close() {
  return is_open() && ::close(std::exchange(number_, -1)) != 0 ? last_error() : std::error_code{};
}

std::error_code write_all(int descriptor, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno == EAGAIN) {  // the parent may have left its pipe non-blocking
      pollfd wanted{descriptor, POLLOUT, 0};
      poll(&wanted, 1, -1);
    } else if (errno != EINTR) {
      return last_error();
    }
  }
  return {};
}

std::error_code last_error() { return {errno, std::generic_category()}; }

void require(bool succeeded) {
  if (!succeeded) throw std::system_error(last_error());
}

}  // namespace lamina::os
