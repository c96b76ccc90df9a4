#include "fleet/failures.hpp"

namespace lamina {

std::vector<std::size_t>& FailureLog::hosts_of(const Diagnostic& diagnostic) {
  const auto [found, is_new] = by_identity_.try_emplace(identity(diagnostic), groups_.size());
  if (is_new) groups_.push_back({diagnostic, {}});
  return groups_[found->second].hosts;
}

void FailureLog::add(std::size_t host, const Failure& failure) {
  ++failed_hosts_;
  for (const Diagnostic& diagnostic : failure.diagnostics) {
    std::vector<std::size_t>& hosts = hosts_of(diagnostic);
    if (hosts.empty() || hosts.back() != host) hosts.push_back(host);
  }
}

void FailureLog::take(FailureLog& later) {
  if (later.empty()) return;
  for (const Group& group : later.groups_) {
    std::vector<std::size_t>& hosts = hosts_of(group.diagnostic);
    hosts.insert(hosts.end(), group.hosts.begin(), group.hosts.end());
  }
  failed_hosts_ += later.failed_hosts_;
  later = {};
}

}  // namespace lamina
