#pragma once

#include <memory>
#include <string>
#include <vector>

#include "fleet/parallel.hpp"
#include "report/quoting.hpp"

namespace lamina {

/// The values that one key has across the picked hosts, redacted.
struct Census {
  struct Group {
    const Node* value = nullptr;
    std::vector<std::string> hosts;
  };

  std::string key;
  std::vector<Group> groups;         ///< commonest first, then by first host
  std::vector<std::string> missing;  ///< the hosts that lack the key
  std::string hint;                  ///< if no host has the key; may be empty
  std::vector<Diagnostic> errors;    ///< of the hosts that failed
  std::shared_ptr<Arena> arena = std::make_shared<Arena>();
};

/// Learns the fleet's secrets itself. A failing host stops no other.
Census query(const Fleet& fleet, const KeyPath& key, const Schedule& schedule, Secrets& secrets);

}  // namespace lamina
