#include <csignal>
#include <new>

#include "cli/arguments.hpp"
#include "cli/named_files.hpp"
#include "cli/terminal.hpp"
#include "os/thread.hpp"
#include "session/grammar.hpp"
#include "value/format.hpp"
#include "write/printable.hpp"

namespace lamina {
namespace {

Status run_command_line(std::span<const char* const> words) {
  static Terminal terminal;
  std::optional<Request> request;
  try {
    request = parse_arguments(words);
    if (!request) return Status::success;
    check_combination(*request);
    check_named_files(*request);
  } catch (const Failure& failure) {
    terminal.show(failure.diagnostics);
    return Status::error;
  }
  request->schedule = with_progress_bar(request->schedule.jobs);
  // The end of the process frees it faster than its destructor. Leak checkers find it through this pointer.
  static auto* volatile session = new Session(*std::move(request), terminal);
  return session->run();
}

}  // namespace
}  // namespace lamina

int main(int argc, char** argv) {
  // A closed pipe and a limit on file size are then errors of `write`, like any other.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
  try {
    const auto run = [&] { return lamina::run_command_line({argv + 1, argv + argc}); };
    return static_cast<int>(lamina::os::with_enough_stack(run));
  } catch (const std::bad_alloc&) {
    lamina::print_aside("error: out of memory\n");
  } catch (const std::exception& error) {
    lamina::print_aside(lamina::format("error: {}\n", lamina::printable(error.what())));
  }
  return static_cast<int>(lamina::Status::error);
}
