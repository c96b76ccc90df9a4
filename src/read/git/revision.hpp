#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace lamina {

struct GitTree {
  std::string repository;  ///< the folder in which git is run
  std::string revision;    ///< as it was named
  std::string id;
};

/// The tree that a commit, branch, tag or tree names, if it names one. Fails if git cannot run, or has the
/// commit but not its tree.
std::optional<GitTree> find_git_tree(const std::string& work_tree, const std::string& revision);

/// The tree of the commit at which `parent` has the submodule `name`. Fails if that is not at hand.
GitTree find_submodule_tree(const GitTree& parent, std::string_view name, std::string_view commit);

/// Says how to get a part of a tree that git lacks. `errors` is what git said.
[[noreturn]] void fail_for_missing_object(const GitTree& tree, std::string_view what,
                                          std::string_view errors);

/// Says why a side that is no folder is no revision either.
[[noreturn]] void fail_for_revision(const std::string& work_tree, const std::string& revision);

}  // namespace lamina
