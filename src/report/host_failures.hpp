#pragma once

#include "fleet/failures.hpp"
#include "report/message.hpp"

namespace lamina {

/// A message for each distinct error, with its hosts.
std::vector<Message> describe_failures(const Fleet& fleet, const FailureLog& failures, bool show_secrets);

}  // namespace lamina
