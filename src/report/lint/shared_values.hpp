#pragma once

#include <map>
#include <string>
#include <vector>

#include "fleet/fleet.hpp"

namespace lamina::audit {

/// Whether a file is one host's own, going by its name or its folder's.
bool is_named_for(std::string_view file, std::string_view host);

/// Finds the values that all the hosts of a shared layer set, each in its own file.
class SharedValues {
 public:
  void add(std::size_t host, std::string_view name, const Selection& selection);
  void take(SharedValues& other);
  /// For all hosts. It selects the layers of some again.
  [[nodiscard]] std::vector<Diagnostic> find(const Fleet& fleet) const;

 private:
  struct Audience {
    std::vector<std::size_t> hosts;
    std::vector<std::uint64_t> values;  ///< the sorted hashes of the keys and values that they all set

    void join(std::span<const std::size_t> more_hosts, const std::vector<std::uint64_t>& their_values);
  };

  std::map<std::string, Audience, std::less<>> by_layer_;
};

}  // namespace lamina::audit
