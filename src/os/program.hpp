#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lamina::os {

/// The absolute path of the program that a shell would run for this name.
std::optional<std::string> find_program(std::string_view name);

/// What to run. No shell reads any of it.
struct Invocation {
  std::vector<std::string> words;      ///< the program's name, then its arguments
  std::vector<std::string> variables;  ///< changes to ours: `NAME=value` sets one, and `NAME` removes it
  std::string folder;                  ///< empty for ours
};

/// Starts it with these descriptors as its standard streams. A program that is not found is
/// no_such_file_or_directory.
pid_t spawn(const Invocation& invocation, int input, int output, int errors);

}  // namespace lamina::os
