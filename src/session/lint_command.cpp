#include "present/diagnostics.hpp"
#include "report/lint/lint.hpp"
#include "session/commands.hpp"
#include "value/format.hpp"

namespace lamina {

Status run_lint(Session& session) {
  const Request& request = session.request;
  Console& console = session.console;
  const LintReport report =
      lint(request.inputs, {request.ignored_rules, request.show_secrets, request.schedule});
  console.show(report.warnings);
  if (session.wants_tree()) {
    session.give(to_tree(report.findings), Dialect::yaml);
  } else if (request.output == Output::github) {
    for (const auto* part : {&report.findings, &report.warnings, &report.errors})
      console.print(to_annotations(*part, report.folder));
  } else {
    console.print(to_text(report.findings, console.has_colour()));
  }
  console.show(report.errors);
  if (!report.skipped.empty()) {
    std::string rules;
    for (const std::string_view rule : report.skipped) add_listed(rules, rule);
    console.remark(format("\nskipped until the errors above are fixed: {}\n", rules));
  }
  if (!report.errors.empty()) return Status::error;
  const std::size_t count = report.findings.size();
  if (request.output == Output::text)
    console.remark(count == 0 ? "no findings\n" : counted(count, "finding") + '\n');
  return count == 0 ? Status::success : Status::answer;
}

}  // namespace lamina
