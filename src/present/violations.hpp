#pragma once

#include "report/check.hpp"

// What `check` found, in each format.
namespace lamina {

/// `[{"key", "keyword", "file", "line", "column", "message", "hosts"}]`, with a `"hint"` if there is one.
Tree to_tree(const CheckReport& report);

/// For people. A violation that recurs in many places, such as each host's own file, is shown in a few.
std::vector<Diagnostic> digest(const CheckReport& report);

/// All of them, for `to_annotations`.
std::vector<Diagnostic> for_annotations(const CheckReport& report);

/// One line of counts, and what went unchecked.
std::string summary(const CheckReport& report, bool has_named_hosts);

}  // namespace lamina
