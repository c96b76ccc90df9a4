// What objects compiled on Debian 12 use and glibc 2.28 lacks. Only the manylinux wheel's module holds it.

#include <unistd.h>

#include <cstddef>
#include <cstdlib>

extern "C" {

/// For libstdc++'s headers. False is always a right answer.
[[gnu::visibility("hidden")]] char __libc_single_threaded = 0;

/// For libarchive, which asks for a few bytes at a time.
[[gnu::visibility("hidden")]] void arc4random_buf(void* bytes, std::size_t size) noexcept {
  if (getentropy(bytes, size) != 0) std::abort();
}
}
