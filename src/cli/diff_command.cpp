#include "cli/commands.hpp"
#include "present/diff_digest.hpp"
#include "cli/terminal.hpp"
#include "write/writer.hpp"

namespace lamina {

int run_diff(const Arguments& arguments) {
  DiffOptions options{.show_secrets = arguments.show_secrets, .schedule = with_progress_bar(arguments.jobs)};
  if (!arguments.sides.empty()) options.old_side = arguments.sides[0];
  if (arguments.sides.size() > 1) options.new_side = arguments.sides[1];
  const DiffReport report = diff(arguments.inputs, options);

  if (arguments.output == Output::json) {
    print(to_text(*to_tree(report).root, {Format::json, report.dialect}));
  } else if (arguments.output == Output::markdown) {
    print(diff_markdown(report));
  } else {
    print(diff_text(report, has_colour(Stream::out)));
  }
  for (const Message& warning : report.warnings)
    print_aside(to_text(warning, "warning", has_colour(Stream::error)));
  for (const Message& notice : report.notices)
    print_aside(to_text(notice, "notice", has_colour(Stream::error)));
  print_errors(report.errors);
  if (!report.errors.empty()) return exit_error;
  return report.differs() ? exit_answer : exit_success;
}

}  // namespace lamina
