#pragma once

#include <map>
#include <memory>
#include <string>

#include "read/file_system.hpp"

namespace lamina {

/// Files' bytes by their absolute paths.
using FileTexts = std::map<std::string, std::string>;

/// Files in memory, in place of or beside those of `below`, which may be null. Their folders exist too.
std::shared_ptr<const FileSystem> overlay(std::shared_ptr<const FileSystem> below, const FileTexts& files);

}  // namespace lamina
