#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "os/process.hpp"

namespace lamina {

/// A running `git` that only reads: it takes no optional lock and reaches no remote. It works on the
/// repository of `work_tree`, whatever a hook's environment says. One thread at a time may use it.
class GitProcess {
 public:
  /// Fails if git cannot be started.
  GitProcess(const std::string& work_tree, std::vector<std::string> arguments);

  /// If git has gone, the next receive says so.
  void send(std::string_view request) { process_.send(request); }
  /// Waits for more of git's output, and adds it to `output`. False at its end.
  bool receive(std::string& output) { return process_.receive(output); }
  /// What git has written to its standard error since the last call.
  std::string take_errors() { return process_.take_errors(); }

  struct Outcome {
    bool succeeded = false;
    std::string output;  ///< all that was not yet received
    std::string errors;  ///< all that was not yet taken
  };
  /// Ends git's input, and waits for it to end.
  Outcome finish();

 private:
  os::Process process_;
};

GitProcess::Outcome run_git(const std::string& work_tree, std::vector<std::string> arguments);

/// The output of `git ls-files -z` with these options. Fails if git does.
std::string list_git_files(const std::string& work_tree, std::vector<std::string> options);

/// Removes from git's output all up to and including the next `end`, and returns it without the `end`.
std::string_view take_git_field(std::string_view& output, char end);

/// For a diagnostic: the line of git's standard error that says what went wrong, if there is one.
std::vector<std::string> notes_from_git(std::string_view errors);

}  // namespace lamina
