#include "present/query_text.hpp"

#include "present/glance.hpp"
#include "present/record.hpp"
#include "value/format.hpp"
#include "write/printable.hpp"

namespace lamina {
namespace {

constexpr std::size_t most_listed_values = 20;
constexpr std::size_t most_hosts_for_value = 8;
constexpr std::size_t queried_value_width = 200;

}  // namespace

std::string to_text(const Census& census, const Fleet& fleet, bool colour) {
  const Dialect dialect = fleet.model().dialect();
  std::size_t hosts = 0;
  for (const Census::Group& group : census.groups) hosts += group.hosts.size();
  const std::string key = inked(printable(census.key), Ink::bold, colour);
  std::string text = hosts == 0 ? format("{} is not set on any host\n", key)
                                : format("{} has {} on {}\n", key, counted(census.groups.size(), "value"),
                                         counted(hosts, "host"));
  if (!census.hint.empty())
    text += format("  {} {}\n", inked("hint:", Ink::remark, colour), printable(census.hint));
  if (hosts == 0) return text;

  bool is_shortened = census.groups.size() > most_listed_values;
  const auto add = [&](const std::string& value, const std::vector<std::string>& names) {
    text += format("\n{}\n", value);
    if (!fleet.has_named_hosts()) return;
    text += format("  {} {}\n", inked(counted(names.size(), "host") + ':', Ink::faint, colour),
                   list_hosts(names, most_hosts_for_value));
    is_shortened |= names.size() > most_hosts_for_value;
  };
  for (const Census::Group& group :
       std::span(census.groups).first(std::min(census.groups.size(), most_listed_values))) {
    add(inked(glance(*group.value, dialect, queried_value_width), Ink::good, colour), group.hosts);
    is_shortened |= !fits_in_glance(*group.value, dialect, queried_value_width);
    hosts -= group.hosts.size();
  }
  if (hosts > 0) {
    text += format("\n... and {} on {}\n", counted(census.groups.size() - most_listed_values, "more value"),
                   counted(hosts, "host"));
  }
  if (!census.missing.empty()) add(inked("(not set)", Ink::warning, colour), census.missing);
  return is_shortened ? text + "\n`-o json` gives every value and host in full.\n" : text;
}

Tree to_tree(const Census& census) {
  const auto arena = std::make_shared<Arena>();
  arena->keep(census.arena);
  std::vector<const Node*> groups;
  groups.reserve(census.groups.size() + 1);
  for (const Census::Group& group : census.groups) {
    groups.push_back(Record(*arena).value("value", group.value).texts("hosts", group.hosts).build());
  }
  if (!census.missing.empty()) {
    groups.push_back(Record(*arena).flag("missing", true).texts("hosts", census.missing).build());
  }
  return {make_list(*arena, groups), arena};
}

}  // namespace lamina
