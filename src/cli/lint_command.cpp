#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "read/paths.hpp"
#include "report/lint/lint.hpp"
#include "value/format.hpp"
#include "write/writer.hpp"

namespace lamina {
namespace {

std::string finding_line(const Finding& finding, std::string_view file, bool colour) {
  return format("{} {} {}\n",
                inked(format("{}:{}:{}:", printable(file), finding.line, finding.column), Ink::bold, colour),
                inked(format("{}:", to_string(finding.rule)), Ink::warning, colour),
                printable(finding.message));
}

/// GitHub's workflow commands: `::warning file=a.yaml,line=1::text`.
class Annotations {
 public:
  explicit Annotations(const std::string& folder)
      : folder_(folder), root_(find_work_tree(*disk(), folder).value_or(folder)) {}

  /// GitHub shows only ten annotations of a step, and leaves their places out of its log.
  void add(const Finding& finding) {
    add_command("warning", {finding.file, finding.line, finding.column}, to_string(finding.rule),
                finding.message);
    std::string line = finding_line(finding, from_root(finding.file), false);
    // The runner obeys a line that starts with `::`, and `##[` anywhere.
    if (line.substr(line.find_first_not_of(' ')).starts_with("::")) line.insert(0, "./");
    for (auto at = line.find("##["); at != std::string::npos; at = line.find("##[", at))
      line.insert(at + 2, " ");
    text += line;
  }

  void add(std::string_view level, const Message& message) {
    if (!message.places.empty()) add_command(level, message.places.front(), level, message.title);
  }

  std::string text;

 private:
  void add_command(std::string_view level, const Message::Excerpt& place, std::string_view title,
                   std::string_view message) {
    text += format("::{} file={},line={},col={},title=lamina {}::{}\n", level,
                   escape(from_root(place.file), "%\r\n:,"), std::max(place.line, 1U),
                   std::max(place.column, 1U), title, escape(message, "%\r\n"));
  }

  [[nodiscard]] std::string from_root(std::string_view file) const {
    return relative_path(fold_path(join_path(folder_, file)), root_);
  }

  static std::string escape(std::string_view plain, std::string_view special) {
    std::string escaped;
    for (const char byte : plain)
      escaped +=
          special.find(byte) == std::string_view::npos ? std::string(1, byte) : format("%{:02X}", int{byte});
    return printable(escaped);
  }

  std::string folder_;
  std::string root_;
};

std::string lint_output(const LintReport& report, Output output) {
  if (output == Output::json) return to_text(*to_tree(report).root, {Format::json});
  if (output == Output::github) {
    Annotations annotations(report.folder);
    for (const Finding& finding : report.findings) annotations.add(finding);
    for (const Message& warning : report.warnings) annotations.add("warning", warning);
    for (const Message& error : report.errors) annotations.add("error", error);
    return std::move(annotations.text);
  }
  const bool colour = has_colour(Stream::out);
  std::string text;
  for (const Finding& finding : report.findings) text += finding_line(finding, finding.file, colour);
  return text;
}

}  // namespace

int run_lint(const Arguments& arguments) {
  const LintReport report = lint(
      arguments.inputs, {arguments.ignored_rules, arguments.show_secrets, with_progress_bar(arguments.jobs)});
  for (const Message& warning : report.warnings)
    print_aside(to_text(warning, "warning", has_colour(Stream::error)));
  print(lint_output(report, arguments.output));
  print_errors(report.errors);
  if (!report.skipped.empty()) {
    std::string rules;
    for (const LintRule rule : report.skipped)
      rules += format("{}{}", rules.empty() ? "" : ", ", to_string(rule));
    print_aside(format("\nskipped until the errors above are fixed: {}\n", rules));
  }
  if (!report.errors.empty()) return exit_error;
  const std::size_t count = report.findings.size();
  if (arguments.output == Output::text)
    print_aside(count == 0 ? "no findings\n" : format("{} finding{}\n", count, count == 1 ? "" : "s"));
  return count == 0 ? exit_success : exit_answer;
}

}  // namespace lamina
