#include "report/deps.hpp"
#include "session/commands.hpp"
#include "session/results.hpp"

namespace lamina {
namespace {

Status give_readers(Session& session) {
  const Request& request = session.request;
  const Readers readers =
      find_readers(session.fleet(), request.loading, directory_of(request.inputs), request.schedule);
  give_names(session, readers.hosts);
  session.show(readers.failures);
  if (!readers.failures.empty()) return Status::error;
  if (!readers.hosts.empty()) return Status::success;
  session.console.remark(request.inputs.all ? "No host loads that.\n" : "No picked host loads that.\n");
  return Status::answer;
}

}  // namespace

Status run_hosts(Session& session) {
  // A program asks in order to find out; a person is told why there are none.
  const bool is_for_program = session.request.output == Output::data;
  Inputs& inputs = session.request.inputs;
  inputs.may_pick_none = is_for_program;
  if (!is_for_program && !inputs.picks_hosts()) inputs.all = true;

  const Fleet& fleet = session.fleet();
  if (!fleet.has_named_hosts()) return Status::success;
  if (!session.request.loading.empty()) return give_readers(session);
  std::vector<std::string> names;
  names.reserve(fleet.size());
  for (std::size_t index = 0; index < fleet.size(); ++index) names.push_back(fleet.name(index));
  give_names(session, names);
  return Status::success;
}

}  // namespace lamina
