#include "lamina/error.hpp"

#include "api/access.hpp"

namespace lamina {
namespace {

std::string join_problems(const std::vector<Problem>& problems) {
  std::string text;
  for (const Problem& problem : problems) text += (text.empty() ? "" : "\n\n") + problem.text;
  return text;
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

Error to_error_without_excerpts(const Failure& failure) {
  const Secrets secrets(false);
  std::vector<Problem> problems;
  for (const Diagnostic& diagnostic : failure.diagnostics) {
    Message message = to_message(diagnostic, secrets);
    for (Message::Excerpt& place : message.places) place.text.clear();
    problems.push_back(to_problem(message, "error"));
  }
  return Error(std::move(problems));
}

}  // namespace lamina
