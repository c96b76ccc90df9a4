#include "edit/factor/factor.hpp"
#include "present/factored.hpp"
#include "session/commands.hpp"

namespace lamina {

Status run_factor(Session& session) {
  const Request& request = session.request;
  if (!request.out) fail("`factor` needs `--out DIR`, the folder for the new project");
  const Factored project = plan_project(request.inputs, request.operands, *request.out, request.schedule);
  write_project(request.inputs, project, *request.out);
  if (session.wants_tree()) {
    session.give(to_tree(project), Dialect::yaml);
  } else {
    session.console.print(to_text(project, *request.out));
  }
  return Status::success;
}

}  // namespace lamina
