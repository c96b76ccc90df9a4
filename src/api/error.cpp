#include "lamina/error.hpp"

#include "api/access.hpp"

namespace lamina {
namespace {

std::string join_problems(const std::vector<Problem>& problems) {
  std::string text;
  for (const Problem& problem : problems) text += (text.empty() ? "" : "\n\n") + problem.text;
  return text;
}

std::vector<Message> messages_of(const Failure& failure, bool show_secrets) {
  const Secrets secrets(show_secrets);
  std::vector<Message> messages;
  messages.reserve(failure.diagnostics.size());
  for (const Diagnostic& diagnostic : failure.diagnostics)
    messages.push_back(to_message(diagnostic, secrets));
  return messages;
}

}  // namespace

Error::Error(std::vector<Problem> problems, std::optional<Value> partial)
    : std::runtime_error(join_problems(problems)),
      problems_(std::make_shared<const std::vector<Problem>>(std::move(problems))),
      partial_(std::move(partial)) {}

Problem to_problem(const Message& message, std::string_view severity) {
  Problem problem{.title = message.title,
                  .hint = message.hint,
                  .hosts = message.hosts,
                  .text = to_text(message, severity, false),
                  .cause = {message.error_number, std::generic_category()}};
  problem.text.pop_back();  // the final newline
  if (!message.places.empty()) {
    const Message::Excerpt& first = message.places.front();
    problem.location = {first.file, first.line, first.column};
  }
  return problem;
}

Error to_error(const std::vector<Message>& errors, std::optional<Value> partial) {
  std::vector<Problem> problems;
  problems.reserve(errors.size());
  for (const Message& error : errors) problems.push_back(to_problem(error, "error"));
  return Error(std::move(problems), std::move(partial));
}

Error to_error(const Failure& failure, bool show_secrets) {
  return to_error(messages_of(failure, show_secrets));
}

Error to_error_without_excerpts(const Failure& failure) {
  std::vector<Message> messages = messages_of(failure, false);
  for (Message& message : messages) {
    for (Message::Excerpt& place : message.places) place.text.clear();
  }
  return to_error(messages);
}

}  // namespace lamina
