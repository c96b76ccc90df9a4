#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "read/file_system.hpp"

namespace lamina::audit {

/// For each of these real paths that a script or a tool's configuration names, such as a Makefile or a
/// helmfile.yaml, the first that does. It may put the file in another stack.
std::map<std::string, std::string> find_naming_files(const FileSystem& files,
                                                     const std::set<std::string>& paths,
                                                     const std::vector<std::string>& candidates);

}  // namespace lamina::audit
