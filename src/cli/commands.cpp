#include "cli/commands.hpp"

#include "cli/terminal.hpp"

namespace lamina {

int with_fleet(const Arguments& arguments, const std::function<int(const Fleet&)>& body) {
  // The end of the process frees it faster than its destructor. Leak checkers find it through this pointer.
  static const Fleet* volatile fleet = nullptr;
  fleet = new Fleet(arguments.inputs);
  try {
    const int status = body(*fleet);
    print_warnings(fleet->workspace().warnings());
    return status;
  } catch (const Failure& failure) {
    print_warnings(fleet->workspace().warnings());
    std::vector<Message> messages = to_messages(*fleet, {0, failure}, arguments.show_secrets);
    // What has no place, or escapes the work on several hosts, is no one host's fault.
    for (Message& message : messages) {
      if (message.places.empty() || fleet->size() > 1) message.hosts.clear();
    }
    print_errors(messages);
    return exit_error;
  }
}

}  // namespace lamina
