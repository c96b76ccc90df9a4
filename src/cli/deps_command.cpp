#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "report/deps.hpp"

namespace lamina {

int run_deps(const Arguments& arguments) {
  return with_fleet(arguments, [&](const Fleet& fleet) {
    const Dependencies found = dependencies(fleet, with_progress_bar(arguments.jobs));
    if (found.failures.empty() || fleet.by_host()) {
      std::string text;
      for (const FileName& file : found.files) text += printable(file.name) + '\n';
      print(text);
    }
    print_errors(to_messages(fleet, found.failures, arguments.show_secrets));
    return found.failures.empty() ? exit_success : exit_error;
  });
}

}  // namespace lamina
