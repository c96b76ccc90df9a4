#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "value/failure.hpp"

namespace lamina {

/// The errors of many hosts. Each distinct one is kept once, so a host that fails like another costs only
/// its index. Hosts must be added in order.
class FailureLog {
 public:
  struct Group {
    Diagnostic diagnostic;
    std::vector<std::size_t> hosts;  ///< indexes in the fleet
  };

  FailureLog() = default;
  FailureLog(std::size_t host, const Failure& failure) { add(host, failure); }

  void add(std::size_t host, const Failure& failure);
  /// Moves here all that `later` holds.
  void take(FailureLog& later);

  /// In the order of their first hosts.
  [[nodiscard]] const std::vector<Group>& groups() const { return groups_; }
  [[nodiscard]] std::size_t failed_hosts() const { return failed_hosts_; }
  [[nodiscard]] bool empty() const { return groups_.empty(); }

 private:
  std::vector<std::size_t>& hosts_of(const Diagnostic& diagnostic);

  std::vector<Group> groups_;
  std::unordered_map<std::string, std::size_t> by_identity_;
  std::size_t failed_hosts_ = 0;
};

}  // namespace lamina
