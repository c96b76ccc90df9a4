#pragma once

#include <functional>

#include "cli/arguments.hpp"
#include "fleet/fleet.hpp"

namespace lamina {

inline constexpr int exit_success = 0;
inline constexpr int exit_answer = 1;  ///< a difference, a finding, or no such key
inline constexpr int exit_error = 2;

/// Each gives the exit status. A Failure that escapes is printed as an error.
int run_render(const Arguments& arguments);
int run_get(const Arguments& arguments);
int run_explain(const Arguments& arguments);
int run_deps(const Arguments& arguments);
int run_query(const Arguments& arguments);
int run_diff(const Arguments& arguments);
int run_lint(const Arguments& arguments);

/// Opens the arguments' fleet for `body`. Afterwards it prints the workspace's warnings, and a Failure that
/// `body` threw, with the fleet's secrets hidden. Call it once in a process: the fleet is never torn down.
int with_fleet(const Arguments& arguments, const std::function<int(const Fleet&)>& body);

}  // namespace lamina
