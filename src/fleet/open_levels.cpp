#include "fleet/open_levels.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "value/format.hpp"
#include "write/printable.hpp"

namespace lamina {
namespace {

constexpr std::size_t most_facts_named = 10;

std::vector<KeyPath> facts_needed(const LevelPath& path, bool names_are_known) {
  std::vector<KeyPath> facts = path.conditions;
  for (const LevelPath::Part& part : path.parts) {
    const bool is_name = part.holds != LevelPath::Holds::fact && path.is_for_one_host();
    if (!part.is_built_in && !(is_name && names_are_known)) facts.push_back(part.fact);
  }
  return facts;
}

template <typename Hosts>
void forget_known(std::set<KeyPath>& unknown, const Hosts& hosts) {
  for (std::size_t index = 0; index < hosts.size() && !unknown.empty(); ++index) {
    try {
      const Host host = hosts.host(index);
      std::erase_if(unknown, [&](const KeyPath& fact) {
        return find_path(*host.facts.root, fact) != nullptr ||
               (host.record != nullptr && find_path(*host.record, fact) != nullptr);
      });
    } catch (const Failure&) {
      continue;  // The host fails, and says why.
    }
  }
}

}  // namespace

OpenLevels::OpenLevels(const Fleet& fleet) {
  std::set<KeyPath> unknown;
  for (LevelPath& path : fleet.model().levels().value_or(std::vector<LevelPath>{})) {
    std::vector<KeyPath> facts = facts_needed(path, fleet.lacks_facts());
    if (!path.is_elsewhere) unknown.insert(facts.begin(), facts.end());
    levels_.push_back({std::move(path), std::move(facts)});
  }
  forget_known(unknown, fleet);
  // A fact that other hosts have is not unknown: the picked ones lack it.
  if (!fleet.lacks_facts() && fleet.size() < fleet.inventory().size())
    forget_known(unknown, fleet.inventory());
  for (Level& level : levels_)
    std::erase_if(level.unknown,
                  [&](const KeyPath& fact) { return level.path.is_elsewhere || !unknown.contains(fact); });
}

bool OpenLevels::waits_for_fact(std::string_view name) const {
  return std::ranges::any_of(
      levels_, [&](const Level& level) { return !level.unknown.empty() && level.path.fill_for(name); });
}

bool OpenLevels::may_load(std::string_view name) const {
  bool fits_here = false;
  bool fits_elsewhere = false;
  for (const auto& [path, unknown] : levels_) {
    if (!path.fill_for(name)) continue;
    if (!unknown.empty()) return true;
    (path.is_elsewhere ? fits_elsewhere : fits_here) = true;
  }
  return fits_elsewhere && !fits_here;
}

std::vector<Diagnostic> OpenLevels::notices() const {
  std::map<std::string_view, std::set<std::string>> facts_by_level;
  for (const auto& [path, unknown] : levels_) {
    for (const KeyPath& fact : unknown) facts_by_level[path.level].insert(to_string(fact));
  }
  std::vector<Diagnostic> notices;
  notices.reserve(facts_by_level.size());
  for (const auto& [level, facts] : facts_by_level) {
    notices.push_back(
        {.title = format("{} could not be judged without the fact{} {}", level, facts.size() > 1 ? "s" : "",
                         list_hosts({facts.begin(), facts.end()}, most_facts_named)),
         .severity = Severity::notice});
  }
  return notices;
}

bool guesses_hosts(const Fleet& fleet) { return fleet.lacks_facts() || fleet.model().knows_only_names(); }

}  // namespace lamina
