#include "present/query_text.hpp"
#include "session/commands.hpp"

namespace lamina {

Status run_query(Session& session) {
  const Fleet& fleet = session.fleet();
  const Census census = query(fleet, session.request.key, session.request.schedule, session.secrets(),
                              session.wants_tree() ? std::nullopt : std::optional(most_listed_values));
  const bool has_answer = !census.groups.empty() || !census.missing.empty();
  if (session.wants_tree() && (has_answer || fleet.by_host())) {
    session.give(to_tree(census, fleet), fleet.model().dialect());
  } else if (has_answer || fleet.size() == 0) {
    session.console.print(to_text(census, fleet, session.console.has_colour()));
  }
  session.console.show(census.errors);
  if (!census.errors.empty()) return Status::error;
  return census.groups.empty() ? Status::answer : Status::success;
}

}  // namespace lamina
