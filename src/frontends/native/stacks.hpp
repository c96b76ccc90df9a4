#pragma once

#include <memory>
#include <string>
#include <vector>

#include "model/layered.hpp"

namespace lamina {

/// Files that a user named, lowest first. One that could not be loaded is null, and has an error.
struct NamedFiles {
  std::vector<DocumentPtr> documents;
  std::vector<Diagnostic> errors;
  DocumentPtr base;  ///< for settings: a mapping to start from, taken as it is, in place of `{}`
};

/// The first file is the base, and the others are patches.
std::unique_ptr<ProjectModel> stack_files(NamedFiles files, Layering layering);

/// The first file holds a module's defaults, and the others are pillars.
std::unique_ptr<ProjectModel> stack_settings(const std::string& module, NamedFiles files, Layering layering,
                                             Warnings& warnings);

}  // namespace lamina
