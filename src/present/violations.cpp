#include "present/violations.hpp"

#include <map>

#include "present/record.hpp"
#include "value/format.hpp"
#include "write/printable.hpp"

namespace lamina {
namespace {

constexpr std::size_t most_places_of_a_violation = 10;
constexpr std::size_t most_hosts_named_by_check = 8;

const Node* violation_record(Arena& arena, const Violation& violation) {
  const Diagnostic& said = violation.diagnostic;
  Record record(arena);
  record.text("key", to_string(violation.key)).text("keyword", violation.keyword);
  record.place(said.places.front().origin).text("message", said.title);
  if (!said.hint.empty()) record.text("hint", said.hint);
  return record.texts("hosts", said.hosts).build();
}

}  // namespace

Tree to_tree(const CheckReport& report) {
  const auto arena = std::make_shared<Arena>();
  Draft records(*arena, Kind::list, {}, report.violations.size());
  for (const Violation& violation : report.violations) records.push_back(violation_record(*arena, violation));
  return {records.seal(), arena};
}

std::vector<Diagnostic> digest(const CheckReport& report) {
  std::map<std::string_view, std::size_t> places;
  for (const Violation& violation : report.violations) ++places[violation.diagnostic.title];
  std::map<std::string_view, std::size_t> shown_places;
  std::vector<Diagnostic> shown;
  for (const Violation& violation : report.violations) {
    const std::string& title = violation.diagnostic.title;
    const std::size_t count = ++shown_places[title];
    if (count > most_places_of_a_violation) continue;
    shown.push_back(violation.diagnostic);
    if (count == most_places_of_a_violation && places[title] > count) {
      shown.back().notes.push_back(
          format("likewise in {}, which `-o json` lists", counted(places[title] - count, "more place")));
    }
  }
  return shown;
}

std::vector<Diagnostic> for_annotations(const CheckReport& report) {
  std::vector<Diagnostic> all;
  for (const Violation& violation : report.violations) {
    Diagnostic& said = all.emplace_back(violation.diagnostic);
    said.rule = violation.keyword;
    if (!said.hosts.empty())
      said.title += format(" (on {})", list_hosts(said.hosts, most_hosts_named_by_check));
  }
  return all;
}

std::string summary(const CheckReport& report, bool has_named_hosts) {
  std::string text;
  if (report.has_unknowns)
    text += "note: values that are encrypted, or not yet filled in, were not checked\n";
  if (report.is_incomplete) text += "note: without facts, no key is reported as missing\n";
  if (!report.hosts_without_schema.empty())
    text += format("note: no schema applies to {}\n",
                   list_hosts(report.hosts_without_schema, most_hosts_named_by_check));
  if (report.checked_hosts == 0 && !report.failures.empty()) return text;
  text += report.violations.empty() ? "no violations" : counted(report.violations.size(), "violation");
  if (!has_named_hosts) return text + '\n';
  if (report.violations.empty()) return format("{} on {}\n", text, counted(report.checked_hosts, "host"));
  return format("{} on {}, of {} checked\n", text, counted(report.invalid_hosts, "host"),
                with_commas(report.checked_hosts));
}

}  // namespace lamina
