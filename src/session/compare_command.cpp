#include "present/comparison.hpp"
#include "session/commands.hpp"

namespace lamina {

Status run_compare(Session& session) {
  const Request& request = session.request;
  if (request.operands.size() != 2 || request.inputs.picks_hosts())
    fail("`compare` takes the names of two hosts, and picks no others", {},
         "usage: lamina compare [OPTIONS] HOST HOST");
  const Comparison comparison =
      compare_hosts(request.inputs, {request.operands[0], request.operands[1]}, request.show_secrets);
  session.console.show(comparison.warnings);
  session.console.show(comparison.errors);
  if (!comparison.errors.empty()) return Status::error;
  if (session.wants_tree()) {
    session.give(to_tree(comparison), comparison.dialect);
  } else {
    session.console.print(to_text(comparison, session.console.has_colour()));
  }
  return comparison.rows.empty() ? Status::success : Status::answer;
}

}  // namespace lamina
