#include "present/diff_digest.hpp"
#include "report/diff/files.hpp"
#include "session/commands.hpp"

namespace lamina {

Status run_diff(Session& session) {
  const Request& request = session.request;
  DiffOptions options{.show_secrets = request.show_secrets, .schedule = request.schedule};
  if (!request.operands.empty()) options.old_side = request.operands[0];
  if (request.operands.size() > 1) options.new_side = request.operands[1];
  const bool of_files = sides_are_files(request.inputs, options);
  const DiffReport report = of_files ? diff_files(request.inputs, options) : diff(request.inputs, options);
  session.workings = report.workings;
  if (of_files && !report.errors.empty()) {
    session.console.show(report.errors);
    return Status::error;
  }

  if (session.wants_tree()) {
    session.give(to_tree(report), report.dialect);
  } else if (request.output == Output::markdown) {
    session.console.print(diff_markdown(report));
  } else {
    session.console.print(diff_text(report, session.console.has_colour()));
  }
  session.console.show(report.warnings);
  session.console.show(report.notices);
  // The data lists the hosts that fail.
  if (request.output != Output::data) session.console.show(report.errors);
  if (!report.errors.empty()) return Status::error;
  return report.differs() ? Status::answer : Status::success;
}

}  // namespace lamina
