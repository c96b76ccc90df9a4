#include "edit/factor/sharing.hpp"

#include <algorithm>
#include <unordered_map>

namespace lamina::factoring {
namespace {

constexpr std::size_t most_found_groups = 2000;

struct Commonest {
  ValueId value = 0;
  std::size_t count = 0;
  std::size_t runner_up = 0;
};

Commonest commonest(std::vector<ValueId> values) {
  std::sort(values.begin(), values.end());
  Commonest best;
  for (auto run = values.begin(); run != values.end();) {
    const auto end = std::upper_bound(run, values.end(), *run);
    const auto count = static_cast<std::size_t>(end - run);
    best = count > best.count ? Commonest{*run, count, best.count}
                              : Commonest{best.value, best.count, std::max(best.runner_up, count)};
    run = end;
  }
  return best;
}

}  // namespace

Sharing::Sharing(Catalogue& catalogue, std::vector<Row> rows)
    : catalogue_(catalogue),
      rows_(std::move(rows)),
      unexplained_(rows_.size()),
      counts_(catalogue.path_count()) {
  restart();
}

void Sharing::restart() {
  for (std::size_t host = 0; host < rows_.size(); ++host) {
    unexplained_[host].clear();
    for (Cell& cell : rows_[host]) {
      cell.below = 0;
      unexplained_[host].push_back(cell.path);
    }
  }
}

Cell* Sharing::find(std::uint32_t host, PathId path) {
  const auto cell = std::ranges::lower_bound(rows_[host], path, {}, &Cell::path);
  return cell != rows_[host].end() && cell->path == path ? &*cell : nullptr;
}

std::size_t Sharing::unexplained() const {
  std::size_t count = 0;
  for (const std::vector<PathId>& paths : unexplained_) count += paths.size();
  return count;
}

std::vector<PathId> Sharing::paths_worth_trying(const std::vector<std::uint32_t>& hosts) {
  std::vector<PathId> paths;
  for (const std::uint32_t host : hosts) {
    for (const PathId path : unexplained_[host]) {
      if (counts_[path]++ == 0) paths.push_back(path);
    }
  }
  std::erase_if(paths, [&](PathId path) {
    const std::size_t count = std::exchange(counts_[path], 0);
    return count < 2 || 3 * count < hosts.size();
  });
  return paths;
}

SharedLayer Sharing::propose(const std::vector<std::uint32_t>& hosts) {
  SharedLayer layer;
  for (const PathId path : paths_worth_trying(hosts)) try_path(hosts, path, layer);
  return layer;
}

void Sharing::try_path(const std::vector<std::uint32_t>& hosts, PathId path, SharedLayer& layer) {
  std::vector<const Cell*> cells;
  std::vector<ValueId> values;
  for (std::size_t tried = 1; tried <= hosts.size(); ++tried) {
    if (const Cell* cell = find(hosts[tried - 1], path)) {
      cells.push_back(cell);
      values.push_back(cell->value);
    }
    // Deleting a key again reads badly, so nearly all must have it.
    if (10 * (tried - cells.size()) > hosts.size()) return;
  }
  const ValueId below = cells.front()->below;
  const bool is_uniform = std::ranges::all_of(cells, [&](const Cell* cell) { return cell->below == below; });

  if (const std::vector<ValueId> items = shared_items(cells, hosts.size()); !items.empty()) {
    const bool appends = !is_uniform || below != 0;
    layer.settings[path] = {catalogue_.list_of(items), appends};
    layer.saved += static_cast<std::ptrdiff_t>(cells.size() - 1);
    return;
  }
  const auto [value, count, runner_up] = commonest(std::move(values));
  if (count < 2 || (2 * count <= hosts.size() && count < 2 * runner_up + 2)) return;
  const auto right_now =
      std::ranges::count_if(cells, [](const Cell* cell) { return cell->value == cell->below; });
  const std::ptrdiff_t saved =
      static_cast<std::ptrdiff_t>(count + cells.size() - hosts.size()) - right_now - 1;
  if (saved < 1) return;
  layer.settings[path] = {value, false, is_uniform ? below : 0};
  layer.saved += saved;
}

std::vector<ValueId> Sharing::shared_items(std::vector<const Cell*> cells, std::size_t hosts) const {
  std::erase_if(cells, [&](const Cell* cell) {
    if (!catalogue_.is_list(cell->value) || (cell->below != 0 && !catalogue_.is_list(cell->below)))
      return true;
    const std::vector<ValueId>& below = catalogue_.items(cell->below);
    const std::vector<ValueId>& all = catalogue_.items(cell->value);
    return std::mismatch(below.begin(), below.end(), all.begin(), all.end()).first != below.end();
  });
  std::vector<ValueId> shared;
  const auto next_item = [&](const Cell* cell) {
    const std::size_t at = catalogue_.items(cell->below).size() + shared.size();
    return at < catalogue_.items(cell->value).size() ? catalogue_.items(cell->value)[at] : 0;
  };
  while (!cells.empty()) {
    std::vector<ValueId> next(cells.size());
    std::ranges::transform(cells, next.begin(), next_item);
    const Commonest best = commonest(std::move(next));
    // A later item that only some have belongs to a smaller group, to which it can be appended.
    const bool is_shared = shared.empty() ? 5 * best.count > 3 * hosts : 10 * best.count >= 9 * cells.size();
    if (best.value == 0 || best.count < 2 || !is_shared) break;
    std::erase_if(cells, [&](const Cell* cell) { return next_item(cell) != best.value; });
    shared.push_back(best.value);
  }
  return shared;
}

void Sharing::adopt(const std::vector<std::uint32_t>& hosts, const SharedLayer& layer) {
  std::map<std::pair<ValueId, ValueId>, ValueId> joined;
  const auto join = [&](ValueId first, ValueId second) {
    ValueId& known = joined[{first, second}];
    if (known != 0) return known;
    std::vector<ValueId> items = catalogue_.items(first);
    items.insert(items.end(), catalogue_.items(second).begin(), catalogue_.items(second).end());
    return known = catalogue_.list_of(items);
  };
  for (const std::uint32_t host : hosts) {
    unexplained_[host].clear();
    auto next = layer.settings.begin();
    for (Cell& cell : rows_[host]) {
      while (next != layer.settings.end() && next->first < cell.path) ++next;
      if (next != layer.settings.end() && next->first == cell.path)
        cell.below = next->second.appends ? join(cell.below, next->second.value) : next->second.value;
      if (cell.below != cell.value) unexplained_[host].push_back(cell.path);
    }
  }
}

std::vector<Group> Sharing::find_groups() const {
  std::unordered_map<std::uint64_t, std::vector<std::uint32_t>> holders;
  for (std::uint32_t host = 0; host < rows_.size(); ++host) {
    for (const Cell& cell : rows_[host]) {
      if (cell.below != cell.value) holders[std::uint64_t{cell.path} << 32U | cell.value].push_back(host);
    }
  }
  std::map<std::vector<std::uint32_t>, std::size_t> savings;
  for (const auto& [value, hosts] : holders) {
    if (hosts.size() > 1) savings[hosts] += hosts.size() - 1;
  }
  std::vector<std::pair<std::size_t, Group>> ranked;
  ranked.reserve(savings.size());
  for (const auto& [hosts, saving] : savings) ranked.emplace_back(saving, Group{{}, hosts});
  std::stable_sort(ranked.begin(), ranked.end(),
                   [](auto& one, auto& other) { return one.first > other.first; });
  std::vector<Group> groups;
  for (std::size_t at = 0; at < std::min(ranked.size(), most_found_groups); ++at)
    groups.push_back(std::move(ranked[at].second));
  return groups;
}

}  // namespace lamina::factoring
