#pragma once

#include <memory>
#include <vector>

#include "read/file_system.hpp"

namespace lamina {

/// Standard input or a pipe.
bool is_read_once(const std::string& path);

/// The same file systems, except that standard input and pipes, which can be read only once, give their
/// bytes to each. Files of up to `small_file` bytes are not opened a second time, either.
std::vector<std::shared_ptr<const FileSystem>> replaying(
    const std::vector<std::shared_ptr<const FileSystem>>& file_systems, std::size_t small_file = 0);

}  // namespace lamina
