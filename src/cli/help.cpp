#include "cli/help.hpp"

#include "report/lint/active_rules.hpp"
#include "session/grammar.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

std::string rules_help() {
  constexpr std::size_t widest_line = 78;
  std::string text = "\nRules:\n ";
  for (const std::string_view rule : audit::known_rules({})) {
    if (text.size() - text.rfind('\n') + rule.size() > widest_line) text += "\n ";
    text += format(" {}", rule);
  }
  return text + '\n';
}

}  // namespace

std::string general_help() {
  std::string text = R"(lamina builds a host's configuration from layers of YAML, says where each value
came from, and shows what a change does to a whole fleet.

Usage: lamina COMMAND [OPTIONS]

Commands:
)";
  for (const CommandSpec& command : command_specs()) {
    text += format("  {:23}{}\n", format("{} {}", command.name, command.operands), command.summary);
  }
  return text + R"(
Options:
  -h, --help             Show this, or after a command its options
      --version          Show the version

Examples:
  lamina render base.yaml prod.yaml
  lamina explain db.port --host web1

The exit status is 0 for success, 1 for an answer (a difference, a finding or no
such key) and 2 for an error.
)";
}

std::string command_help(Command command) {
  const CommandSpec& spec = spec_of(command);
  std::string text = format("{}.\n\nUsage: lamina {} [OPTIONS] {}\n\n{}", spec.summary, spec.name,
                            spec.operands, spec.details);
  if (command == Command::lint) text += rules_help();
  std::string_view section;
  for (const OptionSpec& option : option_specs()) {
    if (!option.fits(command)) continue;
    if (option.section != section)
      text += format("\n{}{}:\n", option.key.empty() ? "" : "With --as ", option.section);
    section = option.section;
    const bool is_output = option.name == "--output";
    const std::string usage = format("{}{}{} {}", option.short_name, option.short_name.empty() ? "" : ", ",
                                     option.name, option.value);
    text += format("  {:23}  {}{}\n", usage, is_output ? spec.formats : option.help,
                   option.times == OptionSpec::Times::many ? " (repeatable)" : "");
  }
  return text;
}

}  // namespace lamina
