#include <csignal>
#include <new>

#include "cli/commands.hpp"
#include "cli/named_files.hpp"
#include "cli/terminal.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

int dispatch(const Arguments& arguments) {
  switch (arguments.command) {
    case Command::render:
      return run_render(arguments);
    case Command::get:
      return run_get(arguments);
    case Command::explain:
      return run_explain(arguments);
    case Command::deps:
      return run_deps(arguments);
    case Command::query:
      return run_query(arguments);
    case Command::diff:
      return run_diff(arguments);
    case Command::lint:
      return run_lint(arguments);
  }
  return exit_error;
}

int run_command_line(std::span<const char* const> words) {
  bool show_secrets = false;
  try {
    const std::optional<Arguments> arguments = parse_arguments(words);
    if (!arguments) return exit_success;
    show_secrets = arguments->show_secrets;
    check_named_files(arguments->inputs);
    return dispatch(*arguments);
  } catch (const Failure& failure) {
    const Secrets secrets(show_secrets);
    std::vector<Message> messages;
    messages.reserve(failure.diagnostics.size());
    for (const Diagnostic& diagnostic : failure.diagnostics)
      messages.push_back(to_message(diagnostic, secrets));
    print_errors(messages);
    return exit_error;
  }
}

}  // namespace
}  // namespace lamina

int main(int argc, char** argv) {
  // A closed pipe and a limit on file size are then errors of `write`, like any other.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  try {
    return lamina::run_command_line({argv + 1, argv + argc});
  } catch (const std::bad_alloc&) {
    lamina::print_aside("error: out of memory\n");
  } catch (const std::exception& error) {
    lamina::print_aside(lamina::format("error: {}\n", lamina::printable(error.what())));
  }
  return lamina::exit_error;
}
