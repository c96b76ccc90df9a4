#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "session/session.hpp"

namespace lamina {

// The commands and options, as constant tables: parsing, help and suggestions all read these, and a run pays
// nothing for the commands that it does not use.

struct CommandSpec {
  /// The hosts that it takes if none is picked.
  enum class Hosts : std::uint8_t { none, all };

  Command command;
  Status (*run)(Session& session);
  Hosts hosts;
  std::string_view name;
  std::string_view operands;
  std::string_view summary;
  std::string_view formats;  ///< for `-o`, between bars, the default first
  std::string_view details;  ///< for its help, with examples
};

struct OptionSpec {
  enum class Times : std::uint8_t { once, many };

  std::string_view name;
  std::string_view value;  ///< empty for a flag
  Times times;
  unsigned commands;  ///< a bit for each
  std::string_view section;
  std::string_view help;
  void (*apply)(Request& request, const std::string& value);  ///< null for a front end's option
  std::string_view key;                                       ///< of a front end's option
  std::string_view short_name;

  void give(Request& request, const std::string& given) const;
  [[nodiscard]] bool fits(Command command) const {
    return (commands >> static_cast<unsigned>(command) & 1U) != 0;
  }
};

std::span<const CommandSpec> command_specs();
const CommandSpec& spec_of(Command command);
std::span<const OptionSpec> option_specs();

Output usual_output(Command command);
/// Sets `output` to one of the command's formats, by name.
void set_output(Request& request, const std::string& name);

/// Fails, with a suggestion, if there is none of this name.
Command find_command(std::string_view name);

/// Gives a request the words of its command that are no options.
void take_operands(std::span<const std::string> operands, Request& request);

/// Gives a request an option by its name in the libraries: a front end's key, or `show_secrets` for
/// `--show-secrets`.
void give_option(Request& request, const std::string& key, const std::string& value);

/// Fails for options that contradict each other, or that would have no effect.
void check_combination(const Request& request);

}  // namespace lamina
