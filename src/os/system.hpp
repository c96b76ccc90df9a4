#pragma once

#include <sys/stat.h>

#include <array>
#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "os/descriptor.hpp"

/// All that differs between systems: linux.cpp and macos.cpp each define every function here, and the rest of
/// lamina keeps to POSIX. Functions in this folder throw std::system_error, which their callers put in words.
namespace lamina::os {

/// How many cores this process may use.
unsigned available_cores();
/// How many more bytes the calling thread's stack can take, or 0 if that is unknown.
std::size_t free_stack_bytes();
/// A hint that all this memory is about to be written.
void expect_writes(void* start, std::size_t size);
/// A hint that this memory will be filled. Faulting in small pages takes a tenth of the time for a large
/// file.
void prefer_large_pages(void* start, std::size_t size);

/// The process's variables, as `NAME=value`, up to a null pointer.
char** environment();
/// Of the user with this name, or of this process's if it is empty.
std::optional<std::string> home_folder(const std::string& user);

/// No program that is started inherits these, unless it is given them.
struct Channel {
  Descriptor reading;
  Descriptor writing;
};
Channel make_pipe();
/// Unlike a pipe, it can be ended for every process that holds it, and `send_some` raises no signal.
Channel make_socket_pair();
/// Without waiting. Returns what `send` does.
std::ptrdiff_t send_some(const Descriptor& socket, std::string_view text);
/// A file without a name, for this user alone.
Descriptor make_anonymous_file();

/// When a file was last written, and when it was last changed in any way, since 1970.
std::array<std::chrono::nanoseconds, 2> change_times(const struct stat& status);
inline std::chrono::nanoseconds to_duration(const timespec& time) {
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

/// Returns when its data is on the disk.
void sync_file(const Descriptor& file);
/// To be called on each file of a batch, before it is closed.
void prepare_for_sync(const Descriptor& file);
/// Returns when the data of the prepared files on this folder's file system is on the disk.
void sync_file_system(const Descriptor& folder);
/// Gives `file` the access control list of the one at `path`, if that has any.
void copy_access_list(const std::string& path, const Descriptor& file);

}  // namespace lamina::os
