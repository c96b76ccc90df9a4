#include "present/diagnostics.hpp"
#include "present/violations.hpp"
#include "report/quoting.hpp"
#include "session/commands.hpp"
#include "session/results.hpp"

namespace lamina {

Status run_check(Session& session) {
  const Fleet& fleet = session.fleet();
  Console& console = session.console;
  const CheckReport report = check(fleet, session.request.schedule);
  if (session.wants_tree()) {
    session.give(to_tree(report), Dialect::yaml);
  } else if (session.request.output == Output::github) {
    std::vector<Diagnostic> all = for_annotations(report);
    for (const FailureLog::Group& group : report.failures.groups()) all.push_back(group.diagnostic);
    console.print(to_annotations(all, fleet.workspace().folder()));
  } else if (!report.violations.empty()) {
    console.print(to_text(with_excerpts(Failure(digest(report)), session.secrets()), console.has_colour()) +
                  '\n');
  }
  session.show(report.failures);
  if (session.request.output == Output::text) console.remark(summary(report, fleet.has_named_hosts()));
  if (!report.failures.empty()) return Status::error;
  return report.violations.empty() ? Status::success : Status::answer;
}

Status run_schema(Session& session) {
  FailureLog failures;
  const Tree schema = infer_schema(session.fleet(), session.request.schedule, failures);
  session.show(failures);
  // It would refuse the keys that only the failing hosts have.
  if (!failures.empty()) return Status::error;
  if (session.wants_tree()) {
    session.give(schema, Dialect::yaml);
  } else {
    session.console.print(to_text(*schema.root, {Format::yaml, Dialect::yaml}));
  }
  return Status::success;
}

}  // namespace lamina
