#include "report/quoting.hpp"

namespace lamina {

std::vector<Diagnostic> with_excerpts(const Failure& failure, const Redactor& secrets) {
  std::vector<Diagnostic> errors;
  errors.reserve(failure.diagnostics.size());
  for (const Diagnostic& error : failure.diagnostics) errors.push_back(secrets.quote(error));
  return errors;
}

std::vector<Diagnostic> with_excerpts(const Fleet& fleet, const FailureLog& failures,
                                      const Redactor& secrets) {
  std::vector<Diagnostic> errors;
  for (const auto& [diagnostic, hosts] : failures.groups()) {
    Diagnostic& error = errors.emplace_back(secrets.quote(diagnostic));
    if (!fleet.has_named_hosts()) continue;
    for (const std::size_t host : hosts) error.hosts.push_back(fleet.name(host));
  }
  return errors;
}

}  // namespace lamina
