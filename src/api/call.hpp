#pragma once

#include <functional>
#include <optional>

#include "lamina/project.hpp"
#include "merge/loader.hpp"
#include "session/request.hpp"

namespace lamina {

/// One call of the C++ or the Python API: a session of its own, which sees the files as they are now.
struct Call {
  Call() { request.inputs.file_system = versioned_disk(); }

  Request request;
  std::function<void(const Problem&)> on_warning;

  /// Names a command with its operands and options, as the command line would. Throws Error for a bad one.
  void set_command(std::string_view name, const std::vector<std::string>& operands,
                   const NamedOptions& options);
  /// Has the call read these texts, by their files' names, in place of the disk's.
  void set_overlay(const std::map<std::string, std::string>& texts);

  /// The command's result, if it has one. Throws Error for the errors that the command would print.
  [[nodiscard]] std::optional<Value> data() const;
  /// What the command would print.
  [[nodiscard]] Printed printed() const;
  /// One host's configuration. `files` gets the documents that its layers were read from.
  [[nodiscard]] Value render(std::vector<DocumentPtr>& files) const;
};

/// A call with these options, and as yet no files or project.
Call to_call(const Options& options);

/// A file that a program names. Unlike on the command line, `-` is not standard input.
Input to_file_input(std::string name);

}  // namespace lamina
