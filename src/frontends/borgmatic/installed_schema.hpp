#pragma once

#include "merge/loader.hpp"

namespace lamina::borgmatic {

/// The schema of the `borgmatic` on PATH, which is not run, fitted to a job as lamina renders it. Null, with
/// a warning that says why, if there is none to use.
DocumentPtr find_installed_schema(Warnings& warnings);

}  // namespace lamina::borgmatic
