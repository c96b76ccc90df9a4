#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "fleet/parallel.hpp"
#include "lamina/load.hpp"
#include "merge/loader.hpp"
#include "model/inputs.hpp"

namespace lamina {

/// One call of the C++ or the Python API. Each method opens a Fleet of its own, so that it sees the files as
/// they are now, and throws Error where the command would exit with 2.
struct Call {
  Inputs inputs;
  bool show_secrets = false;
  Schedule schedule;
  std::function<void(const Problem&)> on_warning;

  /// One host's configuration, or a mapping by host if the inputs pick several.
  [[nodiscard]] Value render() const;
  /// For one host. `files` gets the documents that its layers were read from.
  [[nodiscard]] Value render(std::vector<DocumentPtr>& files) const;
  /// Nothing if the project has no inventory.
  [[nodiscard]] std::optional<std::vector<std::string>> hosts() const;

  [[nodiscard]] Value explain(const std::string& key) const;
  [[nodiscard]] Value query(const std::string& key) const;
  [[nodiscard]] Value diff(const std::optional<std::string>& old_side,
                           const std::optional<std::string>& new_side) const;
  [[nodiscard]] Value lint(const std::vector<std::string>& ignored_rules) const;
};

/// A call with these options, and as yet no files or project.
Call to_call(const Options& options);

/// A file that a program names. Unlike on the command line, `-` is not standard input.
Input to_file_input(std::string name);

}  // namespace lamina
