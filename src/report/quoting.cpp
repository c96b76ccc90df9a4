#include "report/quoting.hpp"

#include <algorithm>

#include "report/excerpt.hpp"

namespace lamina {
namespace {

/// The rest of a longer chain, of includes or of references, is shown without its lines.
constexpr std::size_t most_excerpts_in_diagnostic = 20;

}  // namespace

Diagnostic with_excerpts(Diagnostic diagnostic, const Secrets& secrets) {
  std::erase_if(diagnostic.places, [](const Place& place) { return place.source == nullptr; });
  for (std::size_t at = 0; at < std::min(diagnostic.places.size(), most_excerpts_in_diagnostic); ++at)
    diagnostic.places[at] = with_excerpt(diagnostic.places[at], diagnostic, secrets);
  return diagnostic;
}

std::vector<Diagnostic> with_excerpts(const Failure& failure, const Secrets& secrets) {
  std::vector<Diagnostic> errors;
  errors.reserve(failure.diagnostics.size());
  for (const Diagnostic& error : failure.diagnostics) errors.push_back(with_excerpts(error, secrets));
  return errors;
}

std::vector<Diagnostic> with_excerpts(const Fleet& fleet, const FailureLog& failures,
                                      const Secrets& secrets) {
  std::vector<Diagnostic> errors;
  for (const auto& [diagnostic, hosts] : failures.groups()) {
    Diagnostic& error = errors.emplace_back(with_excerpts(diagnostic, secrets));
    if (!fleet.has_named_hosts()) continue;
    for (const std::size_t host : hosts) error.hosts.push_back(fleet.name(host));
  }
  return errors;
}

}  // namespace lamina
