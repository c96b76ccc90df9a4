#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "present/lint_text.hpp"
#include "report/lint/lint.hpp"
#include "value/format.hpp"
#include "write/writer.hpp"

namespace lamina {

int run_lint(const Arguments& arguments) {
  const LintReport report = lint(
      arguments.inputs, {arguments.ignored_rules, arguments.show_secrets, with_progress_bar(arguments.jobs)});
  for (const Message& warning : report.warnings)
    print_aside(to_text(warning, "warning", has_colour(Stream::error)));
  if (arguments.output == Output::json) {
    print(to_text(*to_tree(report).root, {Format::json}));
  } else {
    print(arguments.output == Output::github ? lint_annotations(report)
                                             : lint_text(report, has_colour(Stream::out)));
  }
  print_errors(report.errors);
  if (!report.skipped.empty()) {
    std::string rules;
    for (const std::string_view rule : report.skipped) add_listed(rules, rule);
    print_aside(format("\nskipped until the errors above are fixed: {}\n", rules));
  }
  if (!report.errors.empty()) return exit_error;
  const std::size_t count = report.findings.size();
  if (arguments.output == Output::text)
    print_aside(count == 0 ? "no findings\n" : counted(count, "finding") + '\n');
  return count == 0 ? exit_success : exit_answer;
}

}  // namespace lamina
