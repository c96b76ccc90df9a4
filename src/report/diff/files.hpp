#pragma once

#include "report/diff/diff.hpp"

namespace lamina {

/// Whether the two sides are files or pipes, and not the files of two projects.
bool sides_are_files(const Inputs& inputs, const DiffOptions& options);

/// Compares two files as `render` reads each. If either fails, the report has only errors.
DiffReport diff_files(const Inputs& inputs, const DiffOptions& options);

}  // namespace lamina
