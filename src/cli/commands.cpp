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
    std::vector<Message> messages = to_messages(*fleet, {{0, failure}}, arguments.show_secrets);
    // Among several hosts, what escapes is no one host's fault.
    if (fleet->size() > 1) {
      for (Message& message : messages) message.hosts.clear();
    }
    print_errors(messages);
    return exit_error;
  }
}

}  // namespace lamina
