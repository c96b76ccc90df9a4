#include "session/results.hpp"

#include "fleet/stream.hpp"
#include "write/printable.hpp"

namespace lamina {

WriteOptions write_options(Session& session) {
  Format chosen = Format::yaml;
  if (session.request.output == Output::json) chosen = Format::json;
  if (session.request.output == Output::jsonl) chosen = Format::json_line;
  return write_options(session.fleet(), chosen, session.request.annotate);
}

void give_names(Session& session, const std::vector<std::string>& names) {
  if (session.wants_tree()) {
    const auto arena = std::make_shared<Arena>();
    Draft list(*arena, Kind::list, {}, names.size());
    for (const std::string& name : names) list.push_back(make_string(*arena, name));
    return session.give({list.seal(), arena}, Dialect::yaml);
  }
  std::string text;
  for (const std::string& name : names) text += printable(name) + '\n';
  session.console.print(text);
}

Status give_by_host(Session& session, const KeyPath& key) {
  const Fleet& fleet = session.fleet();
  const Schedule& schedule = session.request.schedule;
  Streamed outcome;
  if (session.request.output == Output::data) {
    session.give(gather_hosts(fleet, key, schedule, outcome), fleet.model().dialect());
  } else {
    outcome = stream_hosts(fleet, key, write_options(session), schedule,
                           [&](std::string_view text) { return session.console.print(text); });
  }
  session.show(outcome.missing);
  session.show(outcome.failures);
  if (!outcome.failures.empty()) return Status::error;
  return outcome.missing.empty() ? Status::success : Status::answer;
}

}  // namespace lamina
