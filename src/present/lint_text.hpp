#pragma once

#include "report/lint/lint.hpp"

namespace lamina {

/// A line for each finding, in the style of a compiler.
std::string lint_text(const LintReport& report, bool colour);

/// The findings, warnings and errors for a GitHub workflow's log.
std::string lint_annotations(const LintReport& report);

}  // namespace lamina
