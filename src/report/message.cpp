#include "report/message.hpp"

#include <algorithm>

#include "report/excerpt.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

constexpr std::size_t most_hosts_in_message = 8;
/// The rest of a longer chain, of includes or of references, is shown without its lines.
constexpr std::size_t most_excerpts_in_message = 20;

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

Message to_message(const Diagnostic& diagnostic, const Secrets& secrets) {
  Message message{.title = diagnostic.title, .notes = diagnostic.notes, .hint = diagnostic.hint};
  message.error_number = diagnostic.error_number;
  for (const Place& place : diagnostic.places) {
    if (place.source == nullptr) continue;
    const bool is_quoted = message.places.size() < most_excerpts_in_message;
    message.places.push_back(is_quoted ? make_excerpt(place, diagnostic, secrets) : without_text(place));
  }
  for (const Place& place : diagnostic.included_from) {
    if (place.source != nullptr) message.included_from.push_back(without_text(place));
  }
  return message;
}

std::vector<Message> to_messages(const Fleet& fleet, const FailureLog& failures, const Secrets& secrets) {
  std::vector<Message> messages;
  for (const auto& [diagnostic, hosts] : failures.groups()) {
    Message& message = messages.emplace_back(to_message(diagnostic, secrets));
    if (!fleet.has_named_hosts()) continue;
    for (const std::size_t host : hosts) message.hosts.push_back(fleet.name(host));
  }
  return messages;
}

std::vector<Message> to_messages(const Fleet& fleet, const FailureLog& failures, bool show_secrets) {
  Secrets secrets(show_secrets);
  if (!failures.empty()) secrets.learn(fleet);
  return to_messages(fleet, failures, secrets);
}

std::vector<Message> to_messages(const Fleet& fleet, const std::vector<HostFailure>& failures,
                                 const Secrets& secrets) {
  FailureLog log;
  for (const auto& [host, failure] : failures) log.add(host, failure);
  return to_messages(fleet, log, secrets);
}

std::vector<Message> to_messages(const Fleet& fleet, const std::vector<HostFailure>& failures,
                                 bool show_secrets) {
  Secrets secrets(show_secrets);
  if (!failures.empty()) secrets.learn(fleet);
  return to_messages(fleet, failures, secrets);
}

std::string to_text(const Message& message, std::string_view severity, bool colour) {
  return MessageText(message, severity, colour).build();
}

std::string list_hosts(const std::vector<std::string>& hosts, std::size_t most) {
  std::string text;
  const std::size_t shown = std::min(hosts.size(), most);
  for (std::size_t at = 0; at < shown; ++at) text += (at == 0 ? "" : ", ") + printable(hosts[at]);
  return shown == hosts.size() ? text : format("{} and {} more", text, hosts.size() - shown);
}

}  // namespace lamina
