#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "fleet/output_folder.hpp"
#include "fleet/stream.hpp"
#include "read/paths.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

WriteOptions render_options(const Fleet& fleet, const Arguments& arguments) {
  Format chosen = Format::yaml;
  if (arguments.output == Output::json) chosen = Format::json;
  if (arguments.output == Output::jsonl) chosen = Format::json_line;
  return write_options(fleet, chosen, arguments.annotate);
}

int render_to_stream(const Fleet& fleet, const Arguments& arguments) {
  const WriteOptions options = render_options(fleet, arguments);
  if (!fleet.by_host() && arguments.output != Output::jsonl) {
    const Tree tree = fleet.model().render(fleet.host(0));
    const std::unique_ptr<Writer> writer = make_writer(options);
    writer->document(*tree.root);
    print(writer->text());
    return exit_success;
  }
  const Streamed streamed = stream_hosts(fleet, {}, options, with_progress_bar(arguments.jobs), print);
  print_errors(to_messages(fleet, streamed.failures, arguments.show_secrets));
  return streamed.failures.empty() ? exit_success : exit_error;
}

int render_to_folder(const Fleet& fleet, const Arguments& arguments, OutputFolder& folder) {
  const FolderReport report = folder.update(fleet, render_options(fleet, arguments), arguments.check,
                                            with_progress_bar(arguments.jobs));
  const auto shown = [&](const std::string& file) {
    return printable(fold_path(join_path(folder.name(), file)));
  };
  if (arguments.check) {
    std::string list;
    for (const std::string& file : report.changed) list += shown(file) + '\n';
    print(list);
  }
  print_warnings(fleet.workspace().warnings());
  print_errors(to_messages(fleet, report.failures, arguments.show_secrets));
  if (arguments.inputs.all) {
    for (const std::string& file : report.leftovers) {
      print_aside(format("note: {} is left over: the inventory has no such host\n", shown(file)));
    }
  }
  print_aside(format("{} {}, {} unchanged, {} failed\n", report.changed.size(),
                     arguments.check ? "would be written" : "written", report.unchanged,
                     report.failures.failed_hosts()));
  if (!report.failures.empty()) return exit_error;
  return arguments.check && !report.changed.empty() ? exit_answer : exit_success;
}

}  // namespace

int run_render(const Arguments& arguments) {
  if (!arguments.out)
    return with_fleet(arguments, [&](const Fleet& fleet) { return render_to_stream(fleet, arguments); });
  Arguments watched = arguments;
  OutputFolder folder(*arguments.out, watched.inputs);
  return with_fleet(watched, [&](const Fleet& fleet) { return render_to_folder(fleet, arguments, folder); });
}

}  // namespace lamina
