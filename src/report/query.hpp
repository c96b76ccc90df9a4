#pragma once

#include <memory>
#include <string>
#include <vector>

#include "fleet/parallel.hpp"
#include "report/quoting.hpp"
#include "value/key_pattern.hpp"

namespace lamina {

/// The values that one key has, or each key that fits a pattern, across the picked hosts, redacted.
struct Census {
  struct Group {
    Shown value;
    std::vector<std::string> hosts;
    KeyPath key;
  };

  std::string key;
  bool is_pattern = false;
  std::vector<Group> groups;         ///< by key, then commonest first, then by first host
  std::vector<std::string> missing;  ///< the hosts that lack the key, or have none that fits
  std::string hint;                  ///< if no host has the key; may be empty
  std::vector<Diagnostic> errors;    ///< of the hosts that failed
  std::shared_ptr<Arena> arena = std::make_shared<Arena>();
};

/// `key` is a key path or a KeyPattern. A failing host stops no other.
Census query(const Fleet& fleet, std::string_view key, const Schedule& schedule, const Redactor& secrets);

}  // namespace lamina
