#include "model/inferred_hosts.hpp"

#include <algorithm>
#include <set>

#include "model/facts.hpp"
#include "value/build.hpp"

namespace lamina {

using Holds = LevelPath::Holds;

InferredHosts::InferredHosts(const Workspace& workspace, std::vector<LevelPath> levels,
                             const std::vector<std::string>& own_paths)
    : levels_(std::move(levels)) {
  for (const LevelPath& level : levels_) {
    if (!level.is_for_one_host()) continue;
    for (const FileName& file : workspace.glob(level.glob(), {})) {
      if (std::ranges::find(own_paths, file.path) == own_paths.end()) add_file(level, file.name);
    }
  }
  sort_hosts();
  // `db1` and `db1.example.org` are one host.
  std::set<std::string> short_names;
  for (const Record& host : hosts_) {
    if (const auto dot = host.name.find('.'); dot != std::string::npos)
      short_names.insert(host.name.substr(0, dot));
  }
  std::erase_if(hosts_, [&](const Record& host) { return host.is_short && short_names.contains(host.name); });
}

void InferredHosts::add_file(const LevelPath& level, const std::string& file) {
  const auto values = level.fill_for(file);
  if (!values) return;
  Record host;
  std::string short_name;
  std::string domain;
  for (std::size_t at = 0; at < values->size(); ++at) {
    const LevelPath::Part& part = level.parts[at];
    if (part.holds == Holds::name) host.name = (*values)[at];
    if (part.holds == Holds::short_name) short_name = (*values)[at];
    if (part.holds == Holds::domain) domain = '.' + (*values)[at];
    host.facts.emplace_back(part.fact, (*values)[at]);
    if (part.holds == Holds::fact || part.holds == Holds::domain)
      host.shared_facts.push_back(host.facts.back());
  }
  if (host.name.empty()) {
    if (short_name.find('.') != std::string::npos) return;
    host.name = short_name + domain;
    host.is_short = domain.empty();
  }
  // Where levels share a folder, `common.yaml` and `Debian.yaml` are no hosts.
  const bool has_domain = host.name.find('.') != std::string::npos;
  const auto claims = [&](const LevelPath& other) {
    const bool is_likelier = other.is_for_one_host() ? other.parts.size() < level.parts.size()
                                                     : other.parts.empty() || !has_domain;
    return is_likelier && !other.is_elsewhere && other.fill_for(file);
  };
  if (std::ranges::none_of(levels_, claims)) hosts_.push_back(std::move(host));
}

void InferredHosts::sort_hosts() {
  std::ranges::stable_sort(hosts_, {}, &Record::name);
  const auto same_name = [](const Record& one, const Record& other) { return one.name == other.name; };
  hosts_.erase(std::unique(hosts_.begin(), hosts_.end(), same_name), hosts_.end());
}

void InferredHosts::add(const InferredHosts& other) {
  for (const Record& host : other.hosts_) hosts_.emplace_back(host).has_file = false;
  sort_hosts();
}

Host InferredHosts::host(std::size_t index) const { return host_of(hosts_[index]); }

std::vector<Host> InferredHosts::siblings() const {
  std::set<std::pair<std::string, decltype(Record::facts)>> seen;
  std::vector<Host> siblings;
  for (const Record& host : hosts_) {
    const std::string domain = host.name.substr(std::min(host.name.find('.'), host.name.size()));
    if ((!domain.empty() || !host.shared_facts.empty()) && seen.emplace(domain, host.shared_facts).second)
      siblings.push_back(host_of({std::string(unknown_name) + domain, host.is_short, host.shared_facts}));
  }
  return siblings;
}

Host InferredHosts::host_of(const Record& record) const {
  const auto arena = std::make_shared<Arena>();
  const Node* facts = make_mapping(*arena, {});
  const auto set = [&](const KeyPath& fact, std::string_view text) {
    if (!has_index(fact) && find_path(*facts, fact) == nullptr)
      facts = override_facts(*arena, *facts, *nest_under(*arena, fact, make_string(*arena, text), {}));
  };
  for (const auto& [fact, text] : record.facts) set(fact, text);
  const std::string_view name = record.name;
  const std::size_t dot = name.find('.');
  for (const LevelPath& level : levels_) {
    if (!level.is_for_one_host()) continue;
    for (const LevelPath::Part& part : level.parts) {
      if (part.holds == Holds::name && !record.is_short) set(part.fact, name);
      if (part.holds == Holds::short_name) set(part.fact, name.substr(0, dot));
      if (part.holds == Holds::domain && dot != std::string_view::npos) set(part.fact, name.substr(dot + 1));
    }
  }
  return {.name = record.name, .facts = {with_id(*arena, *facts, name), arena}, .lacks_facts = true};
}

}  // namespace lamina
