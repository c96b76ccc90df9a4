#include <algorithm>

#include "present/columns.hpp"
#include "present/diagnostics.hpp"
#include "read/paths.hpp"
#include "read/workspace.hpp"
#include "value/format.hpp"
#include "write/printable.hpp"

namespace lamina {
namespace {

std::string escape_for_github(std::string_view plain, std::string_view special) {
  std::string escaped;
  for (const char byte : plain)
    escaped +=
        special.find(byte) == std::string_view::npos ? std::string(1, byte) : format("%{:02X}", int{byte});
  return printable(escaped);
}

/// The runner obeys a line that starts with `::`, and `##[` anywhere.
std::string harmless_in_log(std::string line) {
  if (line.substr(line.find_first_not_of(' ')).starts_with("::")) line.insert(0, "./");
  for (auto at = line.find("##["); at != std::string::npos; at = line.find("##[", at))
    line.insert(at + 2, " ");
  return line;
}

std::string annotation_place(const Place& place, std::string_view file) {
  std::string text = format("file={},line={},col={},", escape_for_github(file, "%\r\n:,"),
                            std::max(place.origin.line, 1U), std::max(place.origin.column, 1U));
  if (place.end_line > place.origin.line) text += format("endLine={},", place.end_line);
  return text;
}

}  // namespace

std::string to_annotations(std::span<const Diagnostic> diagnostics, const std::string& folder) {
  const std::string root = find_work_tree(*disk(), folder).value_or(folder);
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) {
    const bool has_place = !diagnostic.places.empty() && diagnostic.places.front().source != nullptr;
    const Place place = has_place ? diagnostic.places.front() : Place();
    const std::string path = fold_path(join_path(folder, place.file()));
    // An option, a pipe and a member of an archive are nothing that GitHub could show.
    const bool is_file = has_place && disk()->kind(path) != FileKind::missing;
    const std::string file = is_file ? relative_path(path, root) : std::string(place.file());
    const bool is_finding = diagnostic.severity == Severity::finding;
    const std::string_view level = is_finding ? "warning" : to_string(diagnostic.severity);
    const std::string message =
        diagnostic.hint.empty() ? diagnostic.title : diagnostic.title + "; " + diagnostic.hint;
    const std::string lead = has_place && !is_file ? place_of(place.origin) + ": " : "";
    text +=
        format("::{} {}title=lamina {}::{}\n", level, is_file ? annotation_place(place, file) : "",
               diagnostic.rule.empty() ? level : diagnostic.rule, escape_for_github(lead + message, "%\r\n"));
    // GitHub shows only ten annotations of a step, and leaves their places out of its log.
    if (!diagnostic.rule.empty() && has_place) {
      const Place from_root = place_in(file, place.origin.line, place.origin.column);
      text += harmless_in_log(to_text(make_finding(diagnostic.rule, from_root, message)));
    }
  }
  return text;
}

}  // namespace lamina
