#include "present/lint_text.hpp"

#include "read/paths.hpp"
#include "report/excerpt.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

std::string finding_line(const Diagnostic& finding, std::string_view file, bool colour) {
  return format("{} {} {}\n",
                inked(format("{}:{}:{}:", printable(file), finding.places.front().origin.line,
                             finding.places.front().origin.column),
                      Ink::bold, colour),
                inked(format("{}:", finding.rule), Ink::warning, colour), printable(finding.title));
}

/// GitHub's workflow commands: `::warning file=a.yaml,line=1::text`.
class Annotations {
 public:
  explicit Annotations(const std::string& folder)
      : folder_(folder), root_(find_work_tree(*disk(), folder).value_or(folder)) {}

  /// GitHub shows only ten annotations of a step, and leaves their places out of its log.
  void add(const Diagnostic& finding) {
    add_command("warning", without_text(finding.places.front()), finding.rule, finding.title);
    std::string line = finding_line(finding, from_root(finding.places.front().source->name), false);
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

}  // namespace

std::string lint_text(const LintReport& report, bool colour) {
  std::string text;
  for (const Diagnostic& finding : report.findings)
    text += finding_line(finding, finding.places.front().source->name, colour);
  return text;
}

std::string lint_annotations(const LintReport& report) {
  Annotations annotations(report.folder);
  for (const Diagnostic& finding : report.findings) annotations.add(finding);
  for (const Message& warning : report.warnings) annotations.add("warning", warning);
  for (const Message& error : report.errors) annotations.add("error", error);
  return std::move(annotations.text);
}

}  // namespace lamina
