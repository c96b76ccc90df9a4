#pragma once

#include "fleet/failures.hpp"
#include "fleet/fleet.hpp"
#include "secrets/redactor.hpp"

namespace lamina {

/// The diagnostics with their places' lines, in which secrets are hidden.
std::vector<Diagnostic> with_excerpts(const Failure& failure, const Redactor& secrets);
/// Each distinct error, with its hosts.
std::vector<Diagnostic> with_excerpts(const Fleet& fleet, const FailureLog& failures,
                                      const Redactor& secrets);

}  // namespace lamina
