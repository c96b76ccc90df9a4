#pragma once

#include "fleet/failures.hpp"
#include "fleet/fleet.hpp"
#include "secrets/secrets.hpp"

namespace lamina {

/// The diagnostic with its places' lines, in which secrets are hidden.
Diagnostic with_excerpts(Diagnostic diagnostic, const Secrets& secrets);
std::vector<Diagnostic> with_excerpts(const Failure& failure, const Secrets& secrets);
/// Each distinct error, with its hosts.
std::vector<Diagnostic> with_excerpts(const Fleet& fleet, const FailureLog& failures, const Secrets& secrets);

}  // namespace lamina
