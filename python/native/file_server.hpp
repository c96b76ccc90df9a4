#pragma once

#include <nanobind/nanobind.h>

#include "read/file_system.hpp"

namespace lamina::python {

/// The files of a `FileServer` (lamina/_request.py), which must outlive the result. Each use takes the GIL,
/// and an exception from Python passes through to the caller.
std::shared_ptr<const FileSystem> serve_files(nanobind::handle server);

}  // namespace lamina::python
