#include "present/query_text.hpp"

#include <algorithm>

#include "present/glance.hpp"
#include "present/record.hpp"
#include "value/format.hpp"
#include "write/printable.hpp"

namespace lamina {
namespace {

constexpr std::size_t most_hosts_for_value = 8;
constexpr std::size_t queried_value_width = 200;
// For a pattern:
constexpr std::size_t most_values_for_match = 5;
constexpr std::size_t most_hosts_for_match = 4;
constexpr std::size_t matched_value_width = 72;

constexpr std::string_view how_to_see_all_values = "\n`-o json` gives every value and host in full.\n";

std::string name_some(const Fleet& fleet, const std::vector<std::uint32_t>& hosts, std::size_t most) {
  std::vector<std::string> names(hosts.size());  // the others are only counted
  for (std::size_t at = 0; at < std::min(hosts.size(), most); ++at) names[at] = fleet.name(hosts[at]);
  return list_hosts(names, most);
}

std::string hint_line(const Census& census, bool colour) {
  return census.hint.empty()
             ? ""
             : format("  {} {}\n", inked("hint:", Ink::remark, colour), printable(census.hint));
}

/// A line for each key and value, to be searched further with grep.
std::string matches_text(const Census& census, const Fleet& fleet, bool colour) {
  const std::string pattern = inked(printable(census.key), Ink::bold, colour);
  if (census.groups.empty())
    return format("{} matches no key on any host\n{}", pattern, hint_line(census, colour));

  const Dialect dialect = fleet.model().dialect();
  std::string rows;
  std::size_t keys = 0;
  bool is_shortened = false;
  for (auto first = census.groups.begin(); first != census.groups.end(); ++keys) {
    const auto end =
        std::find_if(first, census.groups.end(), [&](auto& group) { return group.key != first->key; });
    const std::span groups(first, end);
    const std::string key = printable(to_string(first->key));
    for (const Census::Group& group : groups.first(std::min(groups.size(), most_values_for_match))) {
      rows +=
          format("{}: {}", key, inked(glance(group.value, dialect, matched_value_width), Ink::good, colour));
      const bool is_crowd = group.hosts.size() > most_hosts_for_match;
      const bool are_all = is_crowd && group.hosts.size() == fleet.size();
      const std::string count = counted(group.hosts.size(), "host");
      const std::string reach =
          are_all ? format("  (all {})", count)
                  : format("  ({}: {})", count, name_some(fleet, group.hosts, most_hosts_for_match));
      rows += (fleet.has_named_hosts() ? inked(reach, Ink::faint, colour) : "") + '\n';
      is_shortened |= (is_crowd && !are_all) || !fits_in_glance(group.value, dialect, matched_value_width);
    }
    if (groups.size() > most_values_for_match) {
      rows += format("{}: ... and {}\n", key, counted(groups.size() - most_values_for_match, "more value"));
      is_shortened = true;
    }
    first = end;
  }
  return format("{} matches {}\n\n{}{}", pattern, counted(keys, "key"), rows,
                is_shortened ? how_to_see_all_values : "");
}

}  // namespace

std::string to_text(const Census& census, const Fleet& fleet, bool colour) {
  if (census.is_pattern) return matches_text(census, fleet, colour);
  const Dialect dialect = fleet.model().dialect();
  std::size_t hosts = 0;
  for (const Census::Group& group : census.groups) hosts += group.hosts.size();
  const std::string key = inked(printable(census.key), Ink::bold, colour);
  std::string text = hosts == 0 ? format("{} is not set on any host\n", key)
                                : format("{} has {} on {}\n", key, counted(census.groups.size(), "value"),
                                         counted(hosts, "host"));
  text += hint_line(census, colour);
  if (hosts == 0) return text;

  bool is_shortened = census.groups.size() > most_listed_values;
  const auto add = [&](const std::string& value, const std::vector<std::uint32_t>& holders) {
    text += format("\n{}\n", value);
    if (!fleet.has_named_hosts()) return;
    text += format("  {} {}\n", inked(counted(holders.size(), "host") + ':', Ink::faint, colour),
                   name_some(fleet, holders, most_hosts_for_value));
    is_shortened |= holders.size() > most_hosts_for_value;
  };
  for (const Census::Group& group :
       std::span(census.groups).first(std::min(census.groups.size(), most_listed_values))) {
    add(inked(glance(group.value, dialect, queried_value_width), Ink::good, colour), group.hosts);
    is_shortened |= !fits_in_glance(group.value, dialect, queried_value_width);
    hosts -= group.hosts.size();
  }
  if (hosts > 0) {
    text += format("\n... and {} on {}\n", counted(census.groups.size() - most_listed_values, "more value"),
                   counted(hosts, "host"));
  }
  if (!census.missing.empty()) add(inked("(not set)", Ink::warning, colour), census.missing);
  return is_shortened ? text.append(how_to_see_all_values) : text;
}

Tree to_tree(const Census& census, const Fleet& fleet) {
  const auto arena = std::make_shared<Arena>();
  arena->keep(census.arena);
  std::vector<const Node*> names(fleet.size());
  for (std::size_t host = 0; host < names.size(); ++host) names[host] = make_string(*arena, fleet.name(host));
  const auto name = [&](Arena& /*arena*/, std::uint32_t host) { return names[host]; };
  std::vector<const Node*> groups;
  groups.reserve(census.groups.size() + 1);
  for (const Census::Group& group : census.groups) {
    Record record(*arena);
    if (census.is_pattern) record.text("key", to_string(group.key));
    groups.push_back(record.value("value", group.value).list("hosts", group.hosts, name).build());
  }
  if (!census.missing.empty() && !census.is_pattern) {
    groups.push_back(Record(*arena).flag("missing", true).list("hosts", census.missing, name).build());
  }
  return {make_list(*arena, groups), arena};
}

}  // namespace lamina
