#pragma once

#include <nanobind/nanobind.h>

#include "api/call.hpp"

namespace lamina::python {

/// From a `Request` (lamina/_request.py), which must outlive the result.
Call read_request(nanobind::handle request);

/// A `Problem` (lamina/_errors.py).
nanobind::object problem_to_python(const Problem& problem);

}  // namespace lamina::python
