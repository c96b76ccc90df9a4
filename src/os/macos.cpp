#ifdef __APPLE__

#include <crt_externs.h>
#include <fcntl.h>
#include <pthread.h>
#include <pwd.h>
#include <sys/acl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <filesystem>

#include "os/system.hpp"

namespace lamina::os {
namespace {

Descriptor kept_from_programs(int number) {
  fcntl(number, F_SETFD, FD_CLOEXEC);
  return Descriptor(number);
}

}  // namespace

unsigned available_cores() { return static_cast<unsigned>(std::max(1L, sysconf(_SC_NPROCESSORS_ONLN))); }

std::size_t free_stack_bytes() {
  const std::size_t size = pthread_get_stacksize_np(pthread_self());
  const std::uintptr_t used = reinterpret_cast<std::uintptr_t>(pthread_get_stackaddr_np(pthread_self())) -
                              reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  return used < size ? size - used : 0;
}

void expect_writes(void* /*start*/, std::size_t /*size*/) {}

void prefer_large_pages(void* /*start*/, std::size_t /*size*/) {}

char** environment() { return *_NSGetEnviron(); }

std::optional<std::string> home_folder(const std::string& user) {
  const passwd* record =
      user.empty() ? getpwuid(getuid()) : getpwnam(user.c_str());  // each thread has its own
  return record != nullptr ? std::optional<std::string>(record->pw_dir) : std::nullopt;
}

Channel make_pipe() {
  std::array<int, 2> ends{};
  require(pipe(ends.data()) == 0);
  return {kept_from_programs(ends[0]), kept_from_programs(ends[1])};
}

Channel make_socket_pair() {
  std::array<int, 2> ends{};
  require(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) == 0);
  Channel channel{kept_from_programs(ends[0]), kept_from_programs(ends[1])};
  const int on = 1;
  require(setsockopt(ends[1], SOL_SOCKET, SO_NOSIGPIPE, &on, sizeof on) == 0 &&
          fcntl(ends[1], F_SETFL, O_NONBLOCK) == 0);
  return channel;
}

std::ptrdiff_t send_some(const Descriptor& socket, std::string_view text) {
  return send(socket.get(), text.data(), text.size(), 0);
}

Descriptor make_anonymous_file() {
  std::string path = std::filesystem::temp_directory_path() / "lamina-XXXXXX";
  const int number = mkstemp(path.data());
  require(number >= 0);
  unlink(path.c_str());
  return kept_from_programs(number);
}

std::array<std::chrono::nanoseconds, 2> change_times(const struct stat& status) {
  return {to_duration(status.st_mtimespec), to_duration(status.st_ctimespec)};
}

// Here fsync only hands the data to the drive. F_FULLFSYNC, where it exists, also empties the drive's cache.
void sync_file(const Descriptor& file) {
  require(fcntl(file.get(), F_FULLFSYNC) == 0 || fsync(file.get()) == 0);
}

void prepare_for_sync(const Descriptor& file) { require(fsync(file.get()) == 0); }

void sync_file_system(const Descriptor& folder) { sync_file(folder); }

void copy_access_list(const std::string& path, const Descriptor& file) {
  acl_t list = acl_get_link_np(path.c_str(), ACL_TYPE_EXTENDED);
  if (list == nullptr) return;
  const int result = acl_set_fd_np(file.get(), list, ACL_TYPE_EXTENDED);
  acl_free(list);
  require(result == 0);
}

}  // namespace lamina::os

#endif
