#pragma once

#include "report/diff/sides.hpp"

// What a change does to the hosts that a project without an inventory does not name.
namespace lamina {

/// The top-level keys that change only for a host with no file of its own: the others may all override them.
std::vector<std::string> find_keys_of_other_hosts(const DiffSides& sides, const std::vector<Change>& changes);

/// The changed files that choose layers, where some choice needs facts or hosts that are not known.
std::vector<std::string> find_unjudged_rulebooks(const DiffSides& sides);

}  // namespace lamina
