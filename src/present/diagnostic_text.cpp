#include <algorithm>

#include "present/diagnostics.hpp"
#include "value/format.hpp"
#include "write/printable.hpp"

namespace lamina {
namespace {

constexpr std::size_t most_hosts_in_diagnostic = 8;

std::string location_of(const Place& place) {
  std::string file = printable(place.file());
  if (place.origin.line == 0) return file;
  return place.origin.column == 0 ? format("{}:{}", file, place.origin.line)
                                  : format("{}:{}:{}", file, place.origin.line, place.origin.column);
}

class DiagnosticText {
 public:
  DiagnosticText(const Diagnostic& diagnostic, bool colour)
      : diagnostic_(diagnostic),
        colour_(colour),
        accent_(diagnostic.severity == Severity::error ? Ink::error : Ink::warning) {
    for (const auto& place : diagnostic.places)
      gutter_ = std::max(gutter_, std::to_string(place.origin.line).size());
  }

  std::string build() {
    const auto has_excerpt = [](const Place& place) { return !place.excerpt.text().empty(); };
    if (diagnostic_.severity != Severity::error && diagnostic_.notes.empty() &&
        std::none_of(diagnostic_.places.begin(), diagnostic_.places.end(), has_excerpt))
      return one_line();

    text_ = format("{} {}\n", kind(), paint(Ink::bold, printable(diagnostic_.title)));
    for (const Place& place : diagnostic_.places) {
      if (place.source != nullptr) add_place(place);
    }
    for (const Place& place : diagnostic_.included_from) {
      if (place.source != nullptr) text_ += format("  included from {}\n", location_of(place));
    }
    for (const std::string& note : diagnostic_.notes) add_remark("note", printable(note));
    if (!diagnostic_.hint.empty()) add_remark("hint", printable(diagnostic_.hint));
    if (!diagnostic_.hosts.empty()) {
      add_remark(diagnostic_.hosts.size() == 1 ? "host" : "hosts",
                 list_hosts(diagnostic_.hosts, most_hosts_in_diagnostic));
    }
    return std::move(text_);
  }

 private:
  [[nodiscard]] std::string paint(Ink ink, std::string_view text) const { return inked(text, ink, colour_); }

  [[nodiscard]] std::string kind() const {
    return paint(accent_, format("{}:", diagnostic_.rule.empty() ? to_string(diagnostic_.severity)
                                                                 : diagnostic_.rule));
  }

  /// A finding starts with its place, for editors.
  [[nodiscard]] std::string one_line() const {
    std::string text = printable(diagnostic_.title);
    if (!diagnostic_.hint.empty()) text += "; " + printable(diagnostic_.hint);
    if (!diagnostic_.hosts.empty())
      text += format(" ({})", list_hosts(diagnostic_.hosts, most_hosts_in_diagnostic));
    if (diagnostic_.places.empty() || diagnostic_.places.front().source == nullptr)
      return format("{} {}\n", kind(), text);
    const Place& place = diagnostic_.places.front();
    if (diagnostic_.severity == Severity::finding)
      return format("{} {} {}\n", paint(Ink::bold, location_of(place) + ':'), kind(), text);
    return format("{} {}: {}\n", kind(), location_of(place), text);
  }

  void add_place(const Place& place) {
    const std::string label = printable(place.label);
    text_ += format("  {} {}", paint(Ink::place, "-->"), location_of(place));
    if (place.excerpt.text().empty()) {
      text_ += label.empty() ? "\n" : format(": {}\n", label);
      return;
    }
    const std::size_t indent =
        display_width(printable(std::string_view(place.excerpt.text()).substr(0, place.excerpt.caret())));
    text_ += format("\n{} {}\n", paint(Ink::place, format("{:>{}} |", place.origin.line, gutter_ + 3)),
                    printable(place.excerpt.text()));
    text_ += format("{} {:{}}{}\n", paint(Ink::place, format("{:>{}} |", "", gutter_ + 3)), "", indent,
                    paint(accent_, label.empty() ? "^" : "^ " + label));
  }

  void add_remark(std::string_view kind, std::string_view text) {
    text_ += format("  {} {}\n", paint(Ink::remark, format("{}:", kind)), text);
  }

  const Diagnostic& diagnostic_;
  bool colour_;
  Ink accent_;
  std::size_t gutter_ = 1;
  std::string text_;
};

}  // namespace

std::string to_text(const Diagnostic& diagnostic, bool colour) {
  return DiagnosticText(diagnostic, colour).build();
}

std::string to_text(std::span<const Diagnostic> diagnostics, bool colour) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (!text.empty() && diagnostic.severity == Severity::error) text += '\n';
    text += to_text(diagnostic, colour);
  }
  return text;
}

}  // namespace lamina
