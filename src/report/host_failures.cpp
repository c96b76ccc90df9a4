#include "report/host_failures.hpp"

namespace lamina {

std::vector<Message> describe_failures(const Fleet& fleet, const FailureLog& failures, bool show_secrets) {
  std::vector<HostFailure> each;
  for (const FailureLog::Group& group : failures.groups()) {
    for (const std::size_t host : group.hosts) each.push_back({host, Failure({group.diagnostic})});
  }
  return to_messages(fleet, each, show_secrets);
}

}  // namespace lamina
