#pragma once

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "report/diff/diff.hpp"
#include "report/diff/edits.hpp"
#include "value/detach.hpp"

namespace lamina {

/// What happens to one key of one host.
struct Difference {
  Difference(std::uint32_t host_index, std::string key_text, Veiled old_side, Veiled new_side);

  std::uint32_t host;
  std::string key;
  Veiled before;
  Veiled after;
  std::uint64_t hash;  ///< equal for equal differences
};

/// Gathers equal differences. It keeps copies of their values, since a host's result is many times larger.
class ChangeGroups {
 public:
  /// Hosts must come in order.
  void add(const Difference& difference);
  /// Fills in the report's changes and its arena.
  void finish(DiffReport& report);

 private:
  struct Group {
    Change change;
    Veiled before;
    Veiled after;
  };

  Group& group_of(const Difference& difference);
  Veiled copy(const Veiled& side);
  void find_moved_values();

  std::shared_ptr<Arena> arena_ = std::make_shared<Arena>();
  std::vector<Group> groups_;
  std::unordered_multimap<std::uint64_t, std::size_t> by_hash_;
  DetachedCopies copies_;
};

}  // namespace lamina
