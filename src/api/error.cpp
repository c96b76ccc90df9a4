#include "lamina/error.hpp"

#include "api/access.hpp"
#include "present/diagnostics.hpp"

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

Problem to_problem(const Diagnostic& diagnostic) {
  Problem problem{.title = diagnostic.title,
                  .hint = diagnostic.hint,
                  .hosts = diagnostic.hosts,
                  .text = to_text(diagnostic),
                  .cause = {diagnostic.error_number, std::generic_category()}};
  problem.text.pop_back();  // the final newline
  if (!diagnostic.places.empty()) {
    const Place& first = diagnostic.places.front();
    problem.location = {std::string(first.file()), first.origin.line, first.origin.column};
  }
  return problem;
}

Error to_error(const std::vector<Diagnostic>& errors, std::optional<Value> partial) {
  std::vector<Problem> problems;
  problems.reserve(errors.size());
  for (const Diagnostic& error : errors) problems.push_back(to_problem(error));
  return Error(std::move(problems), std::move(partial));
}

}  // namespace lamina
