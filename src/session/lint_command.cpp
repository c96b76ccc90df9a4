#include "edit/fix.hpp"
#include "present/diagnostics.hpp"
#include "present/fixes.hpp"
#include "present/patch.hpp"
#include "report/lint/lint.hpp"
#include "session/commands.hpp"
#include "value/format.hpp"

namespace lamina {

namespace {

Status give_findings(Session& session, const LintReport& report) {
  const Request& request = session.request;
  Console& console = session.console;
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

Status preview_fixes(Session& session, const Fixes& fixes) {
  session.console.show(fixes.remaining.warnings);
  if (session.wants_tree()) {
    session.give(to_tree(fixes), Dialect::yaml);
  } else if (!fixes.files.empty()) {
    // Lint judges by all hosts, whichever were picked.
    session.request.inputs.host.reset();
    session.request.inputs.where.clear();
    const Patch patch = to_patch(fixes.files, directory_of(session.request.inputs),
                                 [&](const Source& source, std::string_view line) {
                                   return session.secrets().quote_line(source, line);
                                 });
    session.console.print(patch.text);
    if (patch.hides_secrets)
      session.console.remark("the patch hides secrets, and applies only with --show-secrets\n");
  }
  session.console.show(fixes.remaining.errors);
  session.console.remark(summary(fixes, session.request.dry_run));
  if (!fixes.remaining.errors.empty()) return Status::error;
  return fixes.files.empty() && fixes.remaining.findings.empty() ? Status::success : Status::answer;
}

}  // namespace

Status run_lint(Session& session) {
  const Request& request = session.request;
  const LintOptions options{request.ignored_rules, request.show_secrets, request.schedule};
  if (!request.fix) {
    const auto report = std::make_shared<const LintReport>(lint(request.inputs, options));
    session.workings = report;
    return give_findings(session, *report);
  }
  const Fixes fixes = plan_fixes(request.inputs, options);
  if (request.dry_run) return preview_fixes(session, fixes);
  write_fixes(fixes);
  session.console.remark(summary(fixes, session.request.dry_run));
  const Status status = give_findings(session, fixes.remaining);
  if (request.output == Output::data) session.keep(to_tree(fixes), Dialect::yaml);
  return status;
}

}  // namespace lamina
