#pragma once

#include "report/diff/sides.hpp"

// What a change does to the hosts that a project without an inventory does not name.
namespace lamina {

/// The top-level keys that change only for a host with no file of its own: the others may all override them.
std::vector<std::string> find_keys_of_other_hosts(const DiffSides& sides, const std::vector<Change>& changes);

/// The changed files that choose layers or values, where some choice needs facts or hosts that are not known.
/// The report must have its changes and its unloaded files.
std::vector<std::string> find_unjudged_files(const DiffSides& sides, const DiffReport& report);

}  // namespace lamina
