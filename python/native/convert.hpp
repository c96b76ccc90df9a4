#pragma once

#include <nanobind/nanobind.h>

#include <string>
#include <string_view>

#include "value/node.hpp"

namespace lamina::python {

namespace nb = nanobind;

/// A tree that owns a copy of the data. `name` is the source of all its origins. Fails for a cycle, for a
/// type that YAML cannot hold, and past the limits.
Tree from_python(nb::handle data, std::string name);

struct PythonStyle {
  /// Called with the tag and the value, for a node that has one: see lamina/_tags.py.
  nb::handle construct;
  /// As borgmatic's loader has it: keys are sorted, and a bare date counts as tagged.
  bool like_borgmatic = false;
};

/// New lists and dicts throughout, however much the tree shares.
nb::object to_python(const Node& root, const PythonStyle& style);

/// Bytes that are not UTF-8, as in a file's name, become surrogates.
nb::object to_python(std::string_view text);
/// From a str, bytes or os.PathLike.
std::string path_from_python(nb::handle path);

/// Owns the result of a call to Python's C API, or throws the exception that it set.
nb::object checked(PyObject* result);

}  // namespace lamina::python
