#include <algorithm>

#include "report/message.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

constexpr std::size_t most_hosts_in_message = 8;

std::string location_of(const Message::Excerpt& place) {
  std::string file = printable(place.file);
  if (place.line == 0) return file;
  return place.column == 0 ? format("{}:{}", file, place.line)
                           : format("{}:{}:{}", file, place.line, place.column);
}

class MessageText {
 public:
  MessageText(const Message& message, std::string_view severity, bool colour)
      : message_(message),
        severity_(severity),
        colour_(colour),
        accent_(severity == "error" ? Ink::error : Ink::warning) {
    for (const auto& place : message.places) gutter_ = std::max(gutter_, std::to_string(place.line).size());
  }

  std::string build() {
    text_ = paint(accent_, format("{}:", severity_)) + ' ';
    const bool is_brief = severity_ != "error" && message_.places.size() == 1 && message_.hint.empty() &&
                          message_.notes.empty() && message_.hosts.empty();
    if (is_brief)
      return format("{}{}: {}\n", text_, location_of(message_.places.front()), printable(message_.title));

    text_ += paint(Ink::bold, printable(message_.title)) + '\n';
    for (const auto& place : message_.places) add_place(place);
    for (const auto& place : message_.included_from)
      text_ += format("  included from {}\n", location_of(place));
    for (const std::string& note : message_.notes) add_remark("note", printable(note));
    if (!message_.hint.empty()) add_remark("hint", printable(message_.hint));
    if (!message_.hosts.empty()) {
      add_remark(message_.hosts.size() == 1 ? "host" : "hosts",
                 list_hosts(message_.hosts, most_hosts_in_message));
    }
    return std::move(text_);
  }

 private:
  [[nodiscard]] std::string paint(Ink ink, std::string_view text) const { return inked(text, ink, colour_); }

  void add_place(const Message::Excerpt& place) {
    const std::string label = printable(place.label);
    text_ += format("  {} {}", paint(Ink::place, "-->"), location_of(place));
    if (place.text.empty()) {
      text_ += label.empty() ? "\n" : format(": {}\n", label);
      return;
    }
    const std::size_t indent = display_width(printable(std::string_view(place.text).substr(0, place.caret)));
    text_ += format("\n{} {}\n", paint(Ink::place, format("{:>{}} |", place.line, gutter_ + 3)),
                    printable(place.text));
    text_ += format("{} {:{}}{}\n", paint(Ink::place, format("{:>{}} |", "", gutter_ + 3)), "", indent,
                    paint(accent_, label.empty() ? "^" : "^ " + label));
  }

  void add_remark(std::string_view kind, std::string_view text) {
    text_ += format("  {} {}\n", paint(Ink::remark, format("{}:", kind)), text);
  }

  const Message& message_;
  std::string_view severity_;
  bool colour_;
  Ink accent_;
  std::size_t gutter_ = 1;
  std::string text_;
};

}  // namespace

std::string to_text(const Message& message, std::string_view severity, bool colour) {
  return MessageText(message, severity, colour).build();
}

}  // namespace lamina
