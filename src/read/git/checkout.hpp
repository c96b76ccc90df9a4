#pragma once

#include <cerrno>
#include <memory>
#include <string>

#include "read/file_system.hpp"

namespace lamina {

/// The `errno` value of reading what a checkout left out.
inline constexpr int left_out_error = ENODATA;

/// The same files, except for what git tracks in the work tree around `folder` but has not put on the disk:
/// the rest of a sparse checkout, and submodules that are not checked out. That exists, and cannot be read,
/// so no layer vanishes with it. Git is run only in a sparse checkout.
std::shared_ptr<const FileSystem> with_left_out(std::shared_ptr<const FileSystem> files,
                                                const std::string& folder);

}  // namespace lamina
