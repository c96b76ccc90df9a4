#pragma once

#include <functional>
#include <string>

namespace lamina {

/// Tells, by a real path, whether git passes a file through a filter, and so may keep it encrypted, as
/// git-crypt does. LFS does not count. Any thread may call it. Empty if no other filter is set up.
std::function<bool(const std::string& path)> find_filtered_files(const std::string& work_tree);

}  // namespace lamina
