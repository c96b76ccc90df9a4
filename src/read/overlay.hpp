#pragma once

#include <map>
#include <memory>
#include <string>

#include "read/file_system.hpp"

namespace lamina {

/// Files' bytes by their absolute paths.
using FileTexts = std::map<std::string, std::string>;

/// With the links resolved in as much of the path as exists, so that all names of a file agree.
std::string real_path_so_far(const FileSystem& files, const std::string& path);

/// Files in memory, in place of or beside those of `below`, which may be null. Their folders exist too.
std::shared_ptr<const FileSystem> overlay(std::shared_ptr<const FileSystem> below, const FileTexts& files);

}  // namespace lamina
