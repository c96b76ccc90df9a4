#include "session/session.hpp"

#include <algorithm>
#include <array>

#include "fleet/project_search.hpp"
#include "present/diagnostics.hpp"
#include "present/json.hpp"
#include "report/quoting.hpp"
#include "secrets/learner.hpp"
#include "session/grammar.hpp"

namespace lamina {
namespace {

/// Where the names of files in diagnostics start.
std::string folder_of_names(const Inputs& inputs) {
  try {
    if (inputs.files.empty()) return find_project(inputs).folder;
  } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): then no file was read
  }
  return directory_of(inputs);
}

/// What a host gets, and what that needs, is never guessed. Nor is whether the inventory lists a host, which
/// a program asks before it renders one.
bool may_infer_hosts(const Request& request) {
  if (request.command == Command::hosts) return request.output != Output::data || !request.inputs.host;
  constexpr std::array reports{Command::explain, Command::query, Command::compare, Command::diff,
                               Command::lint,    Command::check, Command::schema};
  return std::ranges::find(reports, request.command) != reports.end();
}

}  // namespace

Session::Session(Request request, Console& console) : request(std::move(request)), console(console) {}

Status Session::run() {
  const CancelScope scope(request.is_cancelled ? &request.is_cancelled : nullptr);
  const CommandSpec& command = spec_of(request.command);
  request.inputs.all_by_default = command.hosts == CommandSpec::Hosts::all;
  request.inputs.infers_hosts = may_infer_hosts(request);
  try {
    stop_if_cancelled();
    check_combination(request);
    const Status status = command.run(*this);
    show_warnings();
    return status;
  } catch (const Failure& failure) {
    show_warnings();
    show_fatal(failure);
    return Status::error;
  }
}

const Fleet& Session::fleet() {
  if (fleet_ == nullptr) fleet_ = std::make_unique<Fleet>(request.inputs);
  return *fleet_;
}

const Redactor& Session::secrets() {
  if (secrets_ == nullptr)
    secrets_ = std::make_unique<Redactor>(learn_secrets({&fleet()}, request.show_secrets, request.schedule));
  return *secrets_;
}

void Session::give(Tree result, Dialect dialect) {
  if (request.output == Output::data) return keep(std::move(result), dialect);
  write_json(*result.root, dialect, [&](std::string_view text) { return console.print(text); });
}

void Session::keep(Tree result, Dialect dialect) {
  data_ = std::move(result);
  dialect_ = dialect;
}

void Session::show(const FailureLog& failures) {
  show_warnings();
  if (!failures.empty()) console.show(with_excerpts(fleet(), failures, secrets()));
}

void Session::show_warnings() {
  if (fleet_ != nullptr) console.show(fleet_->workspace().warnings().take());
}

void Session::show_fatal(const Failure& failure) {
  std::vector<Diagnostic> errors =
      fleet_ != nullptr ? with_excerpts(failure, secrets())
                        : Redactor::quote_unloaded(failure, request.inputs, request.show_secrets);
  // What has no place, or escapes the work on several hosts, is no one host's fault.
  for (Diagnostic& error : errors) {
    if (fleet_ != nullptr && !error.places.empty() && fleet_->has_named_hosts() && fleet_->size() == 1)
      error.hosts = {fleet_->name(0)};
  }
  console.show(errors);
  try {
    // Whoever reads a pull request does not see standard error.
    if (request.output == Output::markdown) console.print(to_markdown(errors));
    if (request.output == Output::github)
      console.print(to_annotations(errors, folder_of_names(request.inputs)));
  } catch (const Failure&) {  // NOLINT(bugprone-empty-catch): that it cannot be written was the error
  }
}

}  // namespace lamina
