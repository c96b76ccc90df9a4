#include "report/message.hpp"

#include <algorithm>

#include "report/excerpt.hpp"

namespace lamina {
namespace {

/// The rest of a longer chain, of includes or of references, is shown without its lines.
constexpr std::size_t most_excerpts_in_message = 20;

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

}  // namespace lamina
