#ifdef __linux__

#include <fcntl.h>
#include <pthread.h>
#include <pwd.h>
#include <sched.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <mutex>

#include "os/system.hpp"

namespace lamina::os {

unsigned available_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof cores, &cores) == 0) return static_cast<unsigned>(CPU_COUNT(&cores));
  return static_cast<unsigned>(std::max(1L, sysconf(_SC_NPROCESSORS_ONLN)));
}

std::size_t free_stack_bytes() {
  const auto here = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  // For the first thread, pthread_getattr_np reads /proc in glibc and gives too little in musl. The program's
  // name is at the top of that thread's stack, and the kernel maps nothing else this near to it.
  constexpr std::uintptr_t near = std::uintptr_t{64} << 20;
  if (const std::uintptr_t used = getauxval(AT_EXECFN) - here; used < near) {
    rlimit limit{};
    return getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur > used ? limit.rlim_cur - used : 0;
  }
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return 0;
  void* lowest = nullptr;
  std::size_t size = 0;
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  const std::size_t room = here - reinterpret_cast<std::uintptr_t>(lowest);
  return room < size ? room : 0;  // a coroutine has a stack of its own
}

void expect_writes(void* start, std::size_t size) {
  constexpr std::size_t page = 4096;
  constexpr int populate_write = 23;  // MADV_POPULATE_WRITE, which older C libraries do not name
  if (std::align(page, 16 * page, start, size) != nullptr) madvise(start, size, populate_write);
}

void prefer_large_pages(void* start, std::size_t size) {
  constexpr std::size_t large_page = std::size_t{2} << 20;
  if (std::align(large_page, large_page, start, size) != nullptr)
    madvise(start, size - size % large_page, MADV_HUGEPAGE);
}

char** environment() { return environ; }

// Not getpwnam: a static program cannot load the name service's modules. musl has no fgetpwent_r.
std::optional<std::string> home_folder(const std::string& user) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  const std::unique_ptr<FILE, int (*)(FILE*)> users(std::fopen("/etc/passwd", "re"), &std::fclose);
  while (const passwd* record = users ? fgetpwent(users.get()) : nullptr) {
    if (user.empty() ? record->pw_uid == getuid() : user == record->pw_name) return record->pw_dir;
  }
  return std::nullopt;
}

Channel make_pipe() {
  std::array<int, 2> ends{};
  require(pipe2(ends.data(), O_CLOEXEC) == 0);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Channel make_socket_pair() {
  std::array<int, 2> ends{};
  require(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

std::ptrdiff_t send_some(const Descriptor& socket, std::string_view text) {
  return send(socket.get(), text.data(), text.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
}

Descriptor make_anonymous_file() {
  Descriptor file(memfd_create("lamina", MFD_CLOEXEC));
  require(file.is_open());
  return file;
}

std::array<std::chrono::nanoseconds, 2> change_times(const struct stat& status) {
  return {to_duration(status.st_mtim), to_duration(status.st_ctim)};
}

void sync_file(const Descriptor& file) { require(fsync(file.get()) == 0); }

void prepare_for_sync(const Descriptor& /*file*/) {}

void sync_file_system(const Descriptor& folder) { require(syncfs(folder.get()) == 0); }

void copy_access_list(const std::string& path, const Descriptor& file) {
  constexpr const char* name = "system.posix_acl_access";
  const ssize_t size = lgetxattr(path.c_str(), name, nullptr, 0);
  if (size <= 0) {
    if (errno == ENODATA) fremovexattr(file.get(), name);  // one that the folder has handed down
    return;
  }
  std::string list(static_cast<std::size_t>(size), '\0');
  require(lgetxattr(path.c_str(), name, list.data(), list.size()) == size &&
          fsetxattr(file.get(), name, list.data(), list.size(), 0) == 0);
}

}  // namespace lamina::os

#endif
