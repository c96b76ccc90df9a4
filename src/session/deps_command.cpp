#include "report/deps.hpp"
#include "session/commands.hpp"
#include "session/results.hpp"

namespace lamina {

Status run_deps(Session& session) {
  const Dependencies found = dependencies(session.fleet(), session.request.schedule);
  if (found.failures.empty() || session.fleet().by_host()) {
    std::vector<std::string> names;
    names.reserve(found.files.size());
    for (const FileName& file : found.files) names.push_back(file.name);
    give_names(session, names);
  }
  session.show(found.failures);
  return found.failures.empty() ? Status::success : Status::error;
}

}  // namespace lamina
