#pragma once

#include <memory>
#include <vector>

#include "read/file_system.hpp"

namespace lamina {

/// Standard input or a pipe.
bool is_read_once(const std::string& path);

/// The same file systems, except that standard input and pipes, which can be read only once, give their
/// bytes to each.
std::vector<std::shared_ptr<const FileSystem>> replaying_pipes(
    const std::vector<std::shared_ptr<const FileSystem>>& file_systems);

}  // namespace lamina
