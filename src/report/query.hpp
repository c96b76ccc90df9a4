#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fleet/parallel.hpp"
#include "report/quoting.hpp"
#include "value/key_pattern.hpp"

namespace lamina {

/// The values that one key has, or each key that fits a pattern, across the picked hosts, redacted.
struct Census {
  struct Group {
    Shown value;                       ///< may be null after the first `most_values`
    std::vector<std::uint32_t> hosts;  ///< indexes in the fleet
    KeyPath key;
  };

  std::string key;
  bool is_pattern = false;
  std::vector<Group> groups;           ///< by key, then commonest first, then by first host
  std::vector<std::uint32_t> missing;  ///< the hosts that lack the key, or have none that fits
  std::string hint;                    ///< if no host has the key; may be empty
  std::vector<Diagnostic> errors;      ///< of the hosts that failed
  std::shared_ptr<Arena> arena = std::make_shared<Arena>();
};

/// `key` is a key path or a KeyPattern. A failing host stops no other. `most_values` is for a caller that
/// will show only so many values of a key, and just count the others.
Census query(const Fleet& fleet, std::string_view key, const Schedule& schedule, const Redactor& secrets,
             std::optional<std::size_t> most_values);

}  // namespace lamina
