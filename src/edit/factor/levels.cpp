#include "edit/factor/levels.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <set>

#include "model/facts.hpp"
#include "read/paths.hpp"
#include "value/format.hpp"
#include "value/text.hpp"

namespace lamina::factoring {
namespace {

constexpr std::size_t deepest_fact = 3;
constexpr std::size_t longest_layer_name = 100;
constexpr std::size_t most_levels = 6;
/// A level or a found group must save this share of what the common layer leaves.
constexpr std::size_t least_share_of_level = 100;
constexpr std::size_t least_share_of_group = 1000;

bool is_name_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '-';
}

bool can_name_layer(const Node& value) {
  const std::string_view text = value.text();
  return value.is_scalar() && !value.is_null() && !value.has(secret) && is_plain_file_name(text) &&
         text.size() <= longest_layer_name && text.front() != ' ' && text.front() != '.' &&
         text.back() != ' ';
}

bool differ_by_more_than_case(const std::vector<Group>& groups) {
  std::set<std::string> lowered;
  for (const Group& group : groups) lowered.insert(in_lower_case(group.name));
  return lowered.size() == groups.size();
}

void sort_largest_first(std::vector<Group>& groups) {
  std::stable_sort(groups.begin(), groups.end(), [](const Group& one, const Group& other) {
    return one.hosts.size() > other.hosts.size();
  });
}

class Planner {
 public:
  explicit Planner(Sharing& sharing) : sharing_(sharing), everyone_(sharing.host_count()) {
    std::iota(everyone_.begin(), everyone_.end(), 0);
    plan.common = sharing_.propose(everyone_);
    sharing_.adopt(everyone_, plan.common);
    left_by_common_ = sharing_.unexplained();
  }

  void choose_facts(std::vector<Level> candidates) {
    while (!candidates.empty() && plan.levels.size() < most_levels) {
      std::vector<std::ptrdiff_t> savings;
      savings.reserve(candidates.size());
      for (const Level& level : candidates) savings.push_back(saving_of(level));
      const auto best = std::max_element(savings.begin(), savings.end());
      if (*best < least_saving(least_share_of_level)) break;
      const auto chosen = candidates.begin() + (best - savings.begin());
      fill(plan.levels.emplace_back(std::move(*chosen)));
      candidates.erase(chosen);
    }
    order_levels();
  }

  void find_groups() {
    Level level{{{"groups"}}};
    for (Group& group : sharing_.find_groups()) {
      const SharedLayer layer = sharing_.propose(group.hosts);
      if (layer.saved < std::max<std::ptrdiff_t>(2, least_saving(least_share_of_group))) continue;
      sharing_.adopt(group.hosts, layer);
      level.groups.push_back(std::move(group));
    }
    if (level.groups.empty()) return;
    sort_largest_first(level.groups);
    plan.levels.push_back(std::move(level));
    refill();
  }

  Plan plan;

 private:
  [[nodiscard]] std::ptrdiff_t least_saving(std::size_t share) const {
    return static_cast<std::ptrdiff_t>(std::max<std::size_t>(1, left_by_common_ / share));
  }

  std::ptrdiff_t saving_of(const Level& level) {
    std::ptrdiff_t saved = 0;
    for (const Group& group : level.groups) saved += sharing_.propose(group.hosts).saved;
    return saved;
  }

  void fill(Level& level) {
    level.layers.clear();
    for (const Group& group : level.groups)
      sharing_.adopt(group.hosts, level.layers.emplace_back(sharing_.propose(group.hosts)));
  }

  /// Fills the levels anew, in their order. Gives the values that must then be written.
  std::size_t refill() {
    sharing_.restart();
    sharing_.adopt(everyone_, plan.common);
    std::size_t written = 0;
    for (Level& level : plan.levels) {
      fill(level);
      for (const SharedLayer& layer : level.layers) written += layer.settings.size();
    }
    return written + sharing_.unexplained();
  }

  /// From the general to the specific, unless the values show that one level overrides the next.
  void order_levels() {
    std::vector<Level>& levels = plan.levels;
    if (levels.size() < 2) return;
    std::stable_sort(levels.begin(), levels.end(), [](const Level& one, const Level& other) {
      return one.groups.size() < other.groups.size();
    });
    std::size_t least = refill();
    for (std::size_t at = 0; at + 1 < levels.size(); ++at) {
      std::swap(levels[at], levels[at + 1]);
      const std::size_t written = refill();
      if (written >= least) std::swap(levels[at], levels[at + 1]);
      least = std::min(least, written);
    }
    refill();
  }

  Sharing& sharing_;
  std::vector<std::uint32_t> everyone_;
  std::size_t left_by_common_;
};

/// `web` for web1 and web2 if no other host starts so, or else the key that holds most of the layer.
std::string natural_name(const Group& group, const SharedLayer& layer, const Catalogue& catalogue,
                         const std::vector<std::string>& host_names) {
  const std::string& first = host_names[group.hosts.front()];
  std::string stem = first.substr(0, first.find_first_of("0123456789-_."));
  const auto has_stem = [&](const std::string& name) { return name.starts_with(stem); };
  if (stem.size() > 1 &&
      std::ranges::all_of(group.hosts, [&](std::uint32_t host) { return has_stem(host_names[host]); }) &&
      std::ranges::count_if(host_names, has_stem) == std::ssize(group.hosts))
    return stem;
  std::map<std::string_view, std::size_t> sizes;
  for (const auto& [path, setting] : layer.settings) ++sizes[catalogue.top_key(path)];
  const auto largest = std::ranges::max_element(sizes, {}, [](const auto& entry) { return entry.second; });
  std::string name(largest != sizes.end() ? largest->first.substr(0, longest_layer_name) : "");
  for (char& c : name) c = is_name_character(c) ? c : '_';
  return name.empty() ? "group" : in_lower_case(name);
}

void name_groups(Level& level, const Catalogue& catalogue, const std::vector<std::string>& host_names) {
  std::set<std::string> taken;
  for (std::size_t at = 0; at < level.groups.size(); ++at) {
    const std::string stem = natural_name(level.groups[at], level.layers[at], catalogue, host_names);
    std::string& name = level.groups[at].name = stem;
    for (std::size_t number = 2; !taken.insert(name).second; ++number) name = format("{}-{}", stem, number);
  }
}

}  // namespace

void FactLevels::add(std::uint32_t host, const Node& facts) {
  KeyPath path;
  add_below(host, facts, path);
}

void FactLevels::add_below(std::uint32_t host, const Node& mapping, KeyPath& path) {
  for (const auto& [key, value] : mapping.entries()) {
    if (key->size == 0 || !std::ranges::all_of(key->text(), is_name_character) || value->is_null()) continue;
    path.push_back({std::string(key->text())});
    Values& values = facts_[path];
    for (const Node* item : items_of(value)) {
      values.is_usable = values.is_usable && can_name_layer(*item) && !value->has(secret);
      if (!values.is_usable) break;
      std::vector<std::uint32_t>& hosts = values.hosts[std::string(item->text())];
      // A layer that a host loads twice would append twice.
      values.is_usable = hosts.empty() || hosts.back() != host;
      hosts.push_back(host);
    }
    if (value->is_mapping() && !value->has(secret) && path.size() < deepest_fact)
      add_below(host, *value, path);
    path.pop_back();
  }
}

std::vector<Level> FactLevels::usable(std::size_t hosts) const {
  std::vector<Level> levels;
  for (const auto& [fact, values] : facts_) {
    Level level{fact};
    for (const auto& [name, members] : values.hosts) level.groups.push_back({name, members});
    const auto divides = [&](const Group& group) {
      return group.hosts.size() > 1 && group.hosts.size() < hosts;
    };
    const bool is_own_folder = fact == KeyPath{{"hosts"}};
    if (!values.is_usable || is_own_folder || !std::ranges::any_of(level.groups, divides) ||
        !differ_by_more_than_case(level.groups))
      continue;
    sort_largest_first(level.groups);
    levels.push_back(std::move(level));
  }
  // Of facts that explain equally much, the first is taken.
  std::stable_sort(levels.begin(), levels.end(),
                   [](const Level& one, const Level& other) { return one.fact.size() < other.fact.size(); });
  return levels;
}

Plan plan_layers(Sharing& sharing, std::vector<Level> candidates,
                 const std::vector<std::string>& host_names) {
  Planner planner(sharing);
  planner.choose_facts(std::move(candidates));
  if (planner.plan.levels.empty()) {
    planner.find_groups();
    planner.plan.has_found_groups = true;
    for (Level& level : planner.plan.levels) name_groups(level, sharing.catalogue(), host_names);
  }
  std::erase_if(planner.plan.levels, [](const Level& level) {
    return std::ranges::all_of(level.layers, [](const SharedLayer& layer) { return layer.settings.empty(); });
  });
  return std::move(planner.plan);
}

}  // namespace lamina::factoring
