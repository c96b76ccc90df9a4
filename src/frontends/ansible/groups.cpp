#include "frontends/ansible/groups.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <tuple>
#include <unordered_set>

#include "frontends/ansible/text.hpp"
#include "read/python.hpp"
#include "read/scalar.hpp"
#include "value/build.hpp"
#include "value/format.hpp"

namespace lamina::ansible {
namespace {

/// A range is a few bytes, and may be written any number of times.
constexpr std::size_t most_memberships = 10 * most_hosts;

/// Python's `int(value)`.
std::int64_t read_priority(const Node& value) {
  if (value.kind == Kind::boolean) return is_true(value) ? 1 : 0;
  if (value.is_number() && std::abs(to_double(value)) < 1e18)
    return static_cast<std::int64_t>(to_double(value));
  const std::string text = python_int(value.kind == Kind::string ? value.text() : "").value_or("");
  std::int64_t priority = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), priority).ec != std::errc{})
    fail(format("`{}` must be a whole number", priority_variable), {value.origin});
  return priority;
}

}  // namespace

Groups::Groups(bool corrects_names) : corrects_names_(corrects_names) {
  add_group("all");
  add_group("ungrouped");
  add_child(all, ungrouped, {});
}

std::size_t Groups::add_group(std::string_view name) {
  std::string valid(name);
  if (corrects_names_) {
    std::replace_if(
        valid.begin(), valid.end(), [](char c) { return !is_name_byte(c); }, '_');
    if (valid[0] >= '0' && valid[0] <= '9') valid[0] = '_';
  }
  const auto [entry, is_new] = group_indexes_.try_emplace(valid, groups_.size());
  if (is_new) groups_.push_back({std::move(valid)});
  return entry->second;
}

void Groups::add_child(std::size_t parent, std::size_t child, const Origin& origin) {
  groups_[child].parents.push_back({parent, origin});
}

void Groups::add_hosts(std::size_t group, const HostPattern& pattern, const Node* variables,
                       const Origin& origin) {
  const Node* port = nullptr;
  if (!pattern.port.empty()) {
    const Entry entry{make_key(*arena_, "ansible_port", origin),
                      make_scalar(*arena_, Kind::integer, pattern.port, origin)};
    port = make_mapping(*arena_, {&entry, 1}, origin);
  }
  for (const std::string& name : pattern.names) {
    const auto [entry, is_new] = host_indexes_.try_emplace(name, hosts_.size());
    if (is_new) hosts_.push_back({name});
    if (hosts_.size() > most_hosts || ++memberships_ > most_memberships)
      fail("the inventory is past the limit of 1 million hosts, or of 10 million places in groups", {origin});
    Member& host = hosts_[entry->second];
    if (is_new && port != nullptr) host.variables.push_back({port, files_.size() - 1});
    if (group > ungrouped) host.groups.push_back(group);
    if (variables == nullptr) continue;
    // Ansible looks the name up among the groups first.
    if (const auto namesake = find_group(name)) {
      add_variables(*namesake, *variables);
    } else {
      host.variables.push_back({variables, files_.size() - 1});
    }
  }
}

void Groups::add_variables(std::size_t group, const Node& variables) {
  if (const Node* priority = variables.find(priority_variable))
    groups_[group].priority = read_priority(*priority);
  groups_[group].variables.push_back({without_key(*arena_, variables, priority_variable), files_.size() - 1});
}

void Groups::finish() {
  for (std::size_t index = ungrouped; index < groups_.size(); ++index) {
    if (groups_[index].parents.empty()) add_child(all, index, {});
  }
  set_depths();
  host_indexes_.clear();
  std::sort(hosts_.begin(), hosts_.end(),
            [](const Member& one, const Member& other) { return one.name < other.name; });
  for (const DocumentPtr& file : files_) arena_->keep(file);
}

void Groups::set_depths() {
  std::vector<std::vector<std::size_t>> children(groups_.size());
  std::vector<std::size_t> parents_left;
  for (const Group& group : groups_) {
    for (const Group::Parent& parent : group.parents) children[parent.index].push_back(parents_left.size());
    parents_left.push_back(group.parents.size());
  }
  std::vector<std::size_t> done;
  if (parents_left[all] == 0) done.push_back(all);
  for (std::size_t at = 0; at < done.size(); ++at) {
    for (const std::size_t child : children[done[at]]) {
      groups_[child].depth = std::max(groups_[child].depth, groups_[done[at]].depth + 1);
      if (--parents_left[child] == 0) done.push_back(child);
    }
  }
  if (done.size() < groups_.size()) reject_cycle(parents_left);
}

/// Each group that is left has a parent that is left too, so going up must come round.
void Groups::reject_cycle(const std::vector<std::size_t>& parents_left) const {
  constexpr std::size_t most_places = 10;
  const auto step_up = [&](std::size_t index) -> const Group::Parent& {
    const auto& parents = groups_[index].parents;
    return *std::find_if(parents.begin(), parents.end(),
                         [&](auto& parent) { return parents_left[parent.index] > 0; });
  };
  std::size_t start = 0;
  while (parents_left[start] == 0) ++start;
  for (std::unordered_set<std::size_t> seen; seen.insert(start).second;) start = step_up(start).index;
  std::vector<Place> places;
  std::size_t at = start;
  do {
    const Group::Parent& parent = step_up(at);
    if (parent.place.source != nullptr) {
      places.emplace_back(parent.place.origin,
                          format("{} is a child of {}", groups_[at].name, groups_[parent.index].name));
    }
    at = parent.index;
  } while (at != start && places.size() < most_places);
  fail(format("the group `{}` is among its own ancestors", groups_[start].name), std::move(places));
}

std::optional<std::size_t> Groups::find_group(std::string_view name) const {
  const auto entry = group_indexes_.find(name);
  return entry != group_indexes_.end() ? std::optional(entry->second) : std::nullopt;
}

const Member* Groups::find_host(std::string_view name) const {
  const auto host =
      std::partition_point(hosts_.begin(), hosts_.end(), [&](const Member& one) { return one.name < name; });
  return host != hosts_.end() && host->name == name ? &*host : nullptr;
}

std::vector<Membership> Groups::with_ancestors(std::span<const std::size_t> direct) const {
  std::vector<Membership> found;
  std::vector<bool> is_found(groups_.size());
  const auto add = [&](std::size_t group, std::optional<std::size_t> child) {
    if (!is_found[group]) found.push_back({group, child});
    is_found[group] = true;
  };
  for (const std::size_t group : direct) add(group, {});
  if (direct.empty()) add(ungrouped, {});
  // NOLINTNEXTLINE(modernize-loop-convert): it grows
  for (std::size_t at = 0; at < found.size(); ++at) {
    for (const Group::Parent& parent : groups_[found[at].group].parents) add(parent.index, found[at].group);
  }
  const auto rank = [&](const Membership& membership) {
    const Group& group = groups_[membership.group];
    return std::tie(group.depth, group.priority, group.name);
  };
  std::sort(found.begin(), found.end(), [&](auto& one, auto& other) { return rank(one) < rank(other); });
  return found;
}

std::vector<std::string> Groups::names_of_groups(const Member& host) const {
  std::vector<std::string> names;
  for (const Membership& membership : with_ancestors(host.groups))
    names.push_back(groups_[membership.group].name);
  return names;
}

}  // namespace lamina::ansible
