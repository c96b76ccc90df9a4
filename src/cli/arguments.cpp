#include "cli/arguments.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "cli/help.hpp"
#include "cli/terminal.hpp"
#include "session/grammar.hpp"
#include "value/format.hpp"
#include "value/suggest.hpp"

namespace lamina {
namespace {

bool looks_like_option(std::string_view word) { return word.size() > 1 && word.front() == '-'; }

/// Without its value, which may be a secret.
std::string_view option_name(std::string_view word) { return word.substr(0, word.find('=')); }

std::string see_help(Command command) { return format("see `lamina {} --help`", spec_of(command).name); }

Command read_command(std::string_view word) {
  if (looks_like_option(word)) {
    fail(format("expected a command, saw `{}`", option_name(word)), {},
         "options follow the command; see `lamina --help`");
  }
  return find_command(word);
}

[[noreturn]] void refuse_option(Command command, std::string_view word) {
  const std::string_view name = word.starts_with("-o") ? "--output" : option_name(word);
  std::vector<std::string_view> names{"--help"};
  for (const OptionSpec& option : option_specs()) {
    if (option.fits(command)) {
      names.push_back(option.name);
    } else if (option.name == name) {
      fail(format("`{}` has no option `{}`", spec_of(command).name, name), {}, see_help(command));
    }
  }
  const std::string near = did_you_mean(name, names);
  fail(format("unknown option `{}`", name), {}, near.empty() ? see_help(command) : near);
}

void declare(CLI::App& app, const OptionSpec& spec, Request& request) {
  const std::string name = format("{}{}{}", spec.short_name, spec.short_name.empty() ? "" : ",", spec.name);
  const auto apply = [&spec, &request, seen = false](const CLI::results_t& values) mutable {
    if (spec.value.empty() && values.back() != "true") fail(format("`{}` takes no value", spec.name));
    if (std::exchange(seen, true) && spec.times == OptionSpec::Times::once && !spec.value.empty()) {
      fail(format("`{}` was given twice", spec.name), {},
           spec.name == "--host" ? "`--where 'id=GLOB'` picks several hosts" : "");
    }
    spec.give(request, values.back());
    return true;
  };
  // Applied as they are met, since `--set` and `--set-string` share one order.
  CLI::Option* option = app.add_option(name, CLI::callback_t(apply))->trigger_on_parse();
  option->expected(spec.value.empty() ? 0 : 1);
}

/// Applies the options, and gives the other words. Nothing if help was asked for.
std::optional<std::vector<std::string>> parse_options(std::span<const char* const> words, Request& request) {
  std::vector<std::string> reversed(words.rbegin(), words.rend());
  for (const std::string& word : reversed) {
    // CLI11 would take the next word for the value.
    if (word.starts_with("--") && option_name(word).size() + 1 == word.size()) {
      fail(format("the value of `{}` is empty", option_name(word)));
    }
  }
  // Operands are taken as extras, because CLI11 splits a positional such as `[a,b]`.
  CLI::App app;
  app.allow_extras();
  for (const OptionSpec& option : option_specs()) {
    // Declaring all would take a tenth of a small run. Front ends may share an option.
    const bool may_be_given =
        !option.short_name.empty() ||
        std::ranges::any_of(words, [&](std::string_view word) { return option_name(word) == option.name; });
    if (may_be_given && option.fits(request.command) &&
        app.get_option_no_throw(std::string(option.name)) == nullptr)
      declare(app, option, request);
  }
  try {
    app.parse(std::move(reversed));
  } catch (const CLI::CallForHelp&) {
    return std::nullopt;
  } catch (const CLI::ArgumentMismatch&) {  // an option takes whatever word follows it, so this is the last
    fail(format("`{}` needs a value", words.back()), {}, see_help(request.command));
  } catch (const CLI::ParseError& error) {
    fail(error.what(), {}, see_help(request.command));
  }

  std::vector<std::string> operands;
  bool options_ended = false;
  for (std::string& word : app.remaining()) {
    if (options_ended || !looks_like_option(word)) {
      operands.push_back(std::move(word));
    } else if (word == "--") {
      options_ended = true;
    } else {
      refuse_option(request.command, word);
    }
  }
  return operands;
}

}  // namespace

std::optional<Request> parse_arguments(std::span<const char* const> words) {
  if (words.empty()) fail("expected a command", {}, "see `lamina --help`");
  const std::string_view first = words.front();
  if (first == "--version") {
    print("lamina " LAMINA_VERSION "\n");
    return std::nullopt;
  }
  if (first == "help" || first == "--help" || first == "-h") {
    print(words.size() > 1 ? command_help(read_command(words[1])) : general_help());
    return std::nullopt;
  }

  Request request;
  const Command command = request.command = read_command(first);
  request.output = usual_output(command);
  const auto operands = parse_options(words.subspan(1), request);
  if (!operands) {
    print(command_help(command));
    return std::nullopt;
  }
  take_operands(*operands, request);
  return request;
}

}  // namespace lamina
