#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "read/descriptor.hpp"

namespace lamina {

/// A running `git` that only reads: it takes no optional lock and reaches no remote. It works on the
/// repository of `work_tree`, whatever a hook's environment says. One thread at a time may use it.
class GitProcess {
 public:
  /// Fails if git cannot be started.
  GitProcess(const std::string& work_tree, std::vector<std::string> arguments);
  GitProcess(const GitProcess&) = delete;
  GitProcess& operator=(const GitProcess&) = delete;
  ~GitProcess();

  /// Writes a short request. If git has gone, the next receive says so.
  void send(std::string_view request) const;
  /// Waits for more of git's output, and adds it to `output`. False at its end.
  bool receive(std::string& output) const;
  /// What git has written to its standard error since the last call.
  std::string take_errors();

  struct Outcome {
    bool succeeded = false;
    std::string output;  ///< all that was not yet received
    std::string errors;  ///< all that was not yet taken
  };
  /// Ends git's input, and waits for it to end.
  Outcome finish();

 private:
  /// Nothing if the program ignores SIGCHLD, since the system then keeps no status.
  std::optional<int> wait_for_status();

  Descriptor channel_;  ///< a socket, since writing to a closed pipe would signal the whole program
  Descriptor errors_;   ///< a file in memory, which never fills up and blocks git
  off_t errors_taken_ = 0;
  pid_t id_ = 0;
};

GitProcess::Outcome run_git(const std::string& work_tree, std::vector<std::string> arguments);

/// Removes from git's output all up to and including the next `end`, and returns it without the `end`.
std::string_view take_git_field(std::string_view& output, char end);

/// For a diagnostic: the line of git's standard error that says what went wrong, if there is one.
std::vector<std::string> notes_from_git(std::string_view errors);

}  // namespace lamina
