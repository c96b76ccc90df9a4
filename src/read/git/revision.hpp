#pragma once

#include <optional>
#include <string>

namespace lamina {

/// The id of the tree that a commit, branch, tag or tree names, if it names one. Fails if git cannot run.
std::optional<std::string> find_git_tree(const std::string& work_tree, const std::string& revision);

/// Says why a side that is no folder is no revision either.
[[noreturn]] void fail_for_revision(const std::string& work_tree, const std::string& revision);

}  // namespace lamina
