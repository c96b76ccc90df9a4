#pragma once

#include "fleet/failures.hpp"
#include "fleet/fleet.hpp"
#include "fleet/parallel.hpp"
#include "schema/schema.hpp"

namespace lamina {

struct CheckReport {
  /// Each distinct one, with its hosts, by file and line. They have no excerpts yet.
  std::vector<Violation> violations;
  FailureLog failures;  ///< of the hosts that could not be checked
  std::size_t checked_hosts = 0;
  std::size_t invalid_hosts = 0;
  std::vector<std::string> hosts_without_schema;
  bool has_unknowns = false;
  bool is_incomplete = false;  ///< see Fleet::is_incomplete
};

/// Checks each picked host against the schemas that the project names, and against its program's own.
/// Fails if no host has any.
CheckReport check(const Fleet& fleet, const Schedule& schedule);

/// A strict schema that the picked hosts pass, less those that fail to render.
Tree infer_schema(const Fleet& fleet, const Schedule& schedule, FailureLog& failures);

}  // namespace lamina
