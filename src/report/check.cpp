#include "report/check.hpp"

#include <map>

#include "fleet/map_hosts.hpp"
#include "fleet/schemas.hpp"
#include "schema/inference.hpp"

namespace lamina {

CheckReport check(const Fleet& fleet, const Schedule& schedule) {
  using Judged = std::pair<std::size_t, Schemas::Verdict>;
  const ProjectModel& model = fleet.model();
  fleet.schemas().compile_common();
  CheckReport report{.is_incomplete = fleet.is_incomplete()};
  std::map<std::string, Violation> distinct;
  const auto judge = [&](std::size_t index) {
    const Host host = fleet.host(index);
    const Selection selection = model.select(host);
    Schemas::Verdict verdict =
        fleet.schemas().judge(host, model.render_selected(host, selection), &selection);
    if (fleet.is_incomplete())
      allow_for_unseen_layer(verdict.violations, "a level that could not be judged may override this");
    return Judged(index, std::move(verdict));
  };
  report.failures = map_hosts<Judged>(fleet.size(), schedule, judge, [&](Judged& judged) {
    auto& [index, verdict] = judged;
    if (!verdict.has_schema) return report.hosts_without_schema.push_back(fleet.name(index));
    ++report.checked_hosts;
    report.has_unknowns = report.has_unknowns || verdict.has_unknowns;
    if (verdict.violations.empty()) return;
    ++report.invalid_hosts;
    const std::string name = fleet.name(index);
    for (Violation& violation : verdict.violations) {
      std::string key = identity(violation.diagnostic);
      auto& hosts = distinct.try_emplace(std::move(key), std::move(violation)).first->second.diagnostic.hosts;
      if (fleet.has_named_hosts() && (hosts.empty() || hosts.back() != name)) hosts.push_back(name);
    }
  });
  if (report.checked_hosts == 0 && report.failures.empty() && fleet.size() > 0) {
    if (fleet.schemas().names_any()) {
      fail("no schema applies to these hosts", {},
           "each lacks a fact that the schema's path needs, or the file that the path leads to");
    }
    fail(
        "there is no schema to check against", {},
        "name one with `--schema FILE`, or with `schema: FILE` in lamina.yaml; `lamina schema` prints one to "
        "start from");
  }
  for (auto& [key, violation] : distinct) report.violations.push_back(std::move(violation));
  return report;
}

Tree infer_schema(const Fleet& fleet, const Schedule& schedule, FailureLog& failures) {
  SchemaInference inference(
      [&](const Node& text) { return is_unknown_value(fleet.model(), fleet.lacks_facts(), text); });
  failures = map_hosts<Tree>(
      fleet.size(), schedule, [&](std::size_t index) { return fleet.model().render(fleet.host(index)); },
      [&](const Tree& tree) { inference.add(*tree.root); });
  return inference.schema();
}

}  // namespace lamina
