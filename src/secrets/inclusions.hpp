#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>

#include "merge/loader.hpp"
#include "value/key_path.hpp"

namespace lamina {

/// Where files are included. A line of `creds.yaml` is secret if `credentials: !include creds.yaml` stands
/// anywhere, though a finding or an error about that line may not know it.
class Inclusions {
 public:
  struct Site {
    std::string includer;
    KeyPath path;  ///< in the includer, with 0 for every index
    bool is_tagged = false;

    bool operator<(const Site& other) const {
      return std::tie(includer, path, is_tagged) < std::tie(other.includer, other.path, other.is_tagged);
    }
  };

  /// The includes of this file alone.
  void add(const Document& includer);
  [[nodiscard]] const std::set<Site>& of(const std::string& name) const;

 private:
  std::map<std::string, std::set<Site>> sites_;
};

}  // namespace lamina
