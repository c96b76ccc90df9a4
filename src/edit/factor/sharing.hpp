#pragma once

#include <map>
#include <string>
#include <vector>

#include "edit/factor/catalogue.hpp"

namespace lamina::factoring {

/// Hosts that might load one layer.
struct Group {
  std::string name;
  std::vector<std::uint32_t> hosts;  ///< indexes of rows, rising
};

/// What a layer does at one path.
struct Setting {
  ValueId value;
  bool appends = false;
  ValueId below = 0;  ///< if that is the same for all the layer's hosts
};

struct SharedLayer {
  std::map<PathId, Setting> settings;
  std::ptrdiff_t saved = 0;  ///< values that its hosts need not write, less its own
};

/// Finds what hosts have in common, one layer at a time, lowest first.
///
/// It only estimates the merge. Each host's own file is later worked out against the real one, so a poor
/// choice here costs lines and never a wrong value.
class Sharing {
 public:
  Sharing(Catalogue& catalogue, std::vector<Row> rows);

  /// The layer that these hosts would best get next.
  SharedLayer propose(const std::vector<std::uint32_t>& hosts);
  void adopt(const std::vector<std::uint32_t>& hosts, const SharedLayer& layer);
  /// Forgets all layers.
  void restart();

  /// The values that no layer gives yet, over all hosts.
  [[nodiscard]] std::size_t unexplained() const;
  /// Sets of hosts that share such values, the most promising first.
  [[nodiscard]] std::vector<Group> find_groups() const;
  [[nodiscard]] const Catalogue& catalogue() const { return catalogue_; }
  [[nodiscard]] std::size_t host_count() const { return rows_.size(); }

 private:
  Cell* find(std::uint32_t host, PathId path);
  std::vector<PathId> paths_worth_trying(const std::vector<std::uint32_t>& hosts);
  void try_path(const std::vector<std::uint32_t>& hosts, PathId path, SharedLayer& layer);
  /// The items that most of these lists have next, after what is below them.
  std::vector<ValueId> shared_items(std::vector<const Cell*> cells, std::size_t hosts) const;

  Catalogue& catalogue_;
  std::vector<Row> rows_;
  std::vector<std::vector<PathId>> unexplained_;  ///< for each row
  std::vector<std::uint32_t> counts_;             ///< by path; zero between calls
};

}  // namespace lamina::factoring
