#include "fleet/output_folder.hpp"
#include "present/record.hpp"
#include "read/paths.hpp"
#include "session/commands.hpp"
#include "session/results.hpp"
#include "value/format.hpp"
#include "write/printable.hpp"

namespace lamina {
namespace {

Status render_to_console(Session& session) {
  const Fleet& fleet = session.fleet();
  if (fleet.by_host() || session.request.output == Output::jsonl) return give_by_host(session, {});
  const Tree tree = fleet.render(fleet.host(0));
  if (session.request.output == Output::data) {
    session.give(tree, fleet.model().dialect());
  } else {
    const std::unique_ptr<Writer> writer = make_writer(write_options(session));
    writer->document(*tree.root);
    session.console.print(writer->text());
  }
  return Status::success;
}

Status render_to_folder(Session& session, const std::string& name) {
  const Request& request = session.request;
  OutputFolder folder(name, session.request.inputs);
  FolderReport report =
      folder.update(session.fleet(), write_options(session), request.check, request.schedule);
  for (auto* files : {&report.changed, &report.leftovers}) {
    for (std::string& file : *files) file = fold_path(join_path(name, file));
  }
  if (!request.inputs.all) report.leftovers.clear();

  const auto arena = std::make_shared<Arena>();
  Record record(*arena);
  record.texts("changed", report.changed)
      .number("unchanged", report.unchanged)
      .texts("leftovers", report.leftovers);
  session.keep({record.build(), arena}, Dialect::yaml);
  if (request.check) {
    std::string list;
    for (const std::string& file : report.changed) list += printable(file) + '\n';
    session.console.print(list);
  }
  session.show(report.failures);
  for (const std::string& file : report.leftovers)
    session.console.remark(
        format("note: {} is left over: the inventory has no such host\n", printable(file)));
  session.console.remark(format("{} {}, {} unchanged, {} failed\n", report.changed.size(),
                                request.check ? "would be written" : "written", report.unchanged,
                                report.failures.failed_hosts()));
  if (!report.failures.empty()) return Status::error;
  return request.check && !report.changed.empty() ? Status::answer : Status::success;
}

}  // namespace

Status run_render(Session& session) {
  session.request.inputs.needs_plain_values = true;
  session.request.inputs.needs_valid_hosts = true;
  const std::optional<std::string>& out = session.request.out;
  return out ? render_to_folder(session, *out) : render_to_console(session);
}

}  // namespace lamina
