#include <algorithm>
#include <array>
#include <charconv>

#include "frontends/registry.hpp"
#include "read/scalar.hpp"
#include "session/grammar.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

using Typed = const std::string&;
using enum OptionSpec::Times;

constexpr unsigned most_jobs = 1024;

constexpr unsigned only(Command command) { return 1U << static_cast<unsigned>(command); }
constexpr unsigned every_command = ~0U;
constexpr unsigned with_layers = ~only(Command::factor);
constexpr unsigned with_files = with_layers & ~(only(Command::hosts) | only(Command::query) |
                                                only(Command::compare) | only(Command::diff));
constexpr unsigned with_key = only(Command::get) | only(Command::explain) | only(Command::query);

Typed not_empty(std::string_view option, Typed value) {
  if (value.empty()) fail(format("the value of `{}` is empty", option));
  return value;
}

void set_jobs(Request& request, Typed value) {
  const char* const end = value.data() + value.size();
  const auto result = std::from_chars(value.data(), end, request.schedule.jobs);
  if (result.ec != std::errc() || result.ptr != end || request.schedule.jobs < 1 ||
      request.schedule.jobs > most_jobs) {
    fail(format("`--jobs` takes a number from 1 to {}, not `{}`", most_jobs, value));
  }
}

constexpr auto common_options = std::to_array<OptionSpec>({
    {"--output", "FORMAT", once, every_command, "Output", "", set_output, "", "-o"},
    {"--annotate", "", once, only(Command::render), "Output", "Add `# file:line` to each value",
     [](Request& to, Typed) { to.annotate = true; }},
    {"--out", "DIR", once, only(Command::render), "Output", "Write DIR/HOST.yaml (or .json) for each host",
     [](Request& to, Typed value) { to.out = not_empty("--out", value); }},
    {"--out", "DIR", once, only(Command::factor), "Output", "Write the project in DIR",
     [](Request& to, Typed value) { to.out = not_empty("--out", value); }},
    {"--check", "", once, only(Command::render), "Output", "With --out: only list what would change",
     [](Request& to, Typed) { to.check = true; }},
    {"--schema", "FILE", once, only(Command::check) | only(Command::render), "Output",
     "Validate against this JSON Schema",
     [](Request& to, Typed value) { to.inputs.schema = not_empty("--schema", value); }},
    {"--ignore", "RULE", many, only(Command::lint), "Output", "Turn a rule off",
     [](Request& to, Typed value) { to.ignored_rules.push_back(value); }},
    {"--fix", "", once, only(Command::lint), "Output", "Delete the dead lines that no host could need",
     [](Request& to, Typed) { to.fix = true; }},
    {"--dry-run", "", once, only(Command::lint), "Output", "With --fix: only print a patch",
     [](Request& to, Typed) { to.dry_run = true; }},
    {"--show-secrets", "", once, with_layers, "Output", "Do not hide secrets in reports and errors",
     [](Request& to, Typed) { to.show_secrets = true; }},

    {"--set", "KEY=YAML", many, with_layers, "Layers", "Set a value above all files",
     [](Request& to, Typed value) {
       to.inputs.assignments.push_back({value, false});
     }},
    {"--set-string", "KEY=TEXT", many, with_layers, "Layers", "Set a string, taken as it is",
     [](Request& to, Typed value) {
       to.inputs.assignments.push_back({value, true});
     }},
    {"--dialect", "NAME", once, every_command, "Layers", "Read as yaml, borgmatic, salt or puppet does",
     [](Request& to, Typed value) {
       to.inputs.dialect = parse_dialect(choose_among("--dialect", value, "yaml|borgmatic|salt|puppet"));
     }},
    {"--lists", "RULE", once, with_layers, "Layers", "Between layers: replace (default) or append",
     [](Request& to, Typed value) {
       to.inputs.lists =
           choose_among("--lists", value, "replace|append") == "append" ? Lists::append : Lists::replace;
     }},
    {"--module", "NAME", once, with_files, "Layers", "The FILEs are NAME's settings file and pillars",
     [](Request& to, Typed value) { to.inputs.module = not_empty("--module", value); }},
    {"--facts", "FILE", many, with_layers, "Layers", "Take facts from YAML or JSON",
     [](Request& to, Typed value) { to.inputs.fact_files.push_back({not_empty("--facts", value)}); }},
    {"--fact", "KEY=YAML", many, with_layers, "Layers", "Set one fact; wins over --facts",
     [](Request& to, Typed value) { to.inputs.facts.push_back(value); }},

    {"--host", "NAME", once, with_layers, "Projects", "Pick one host",
     [](Request& to, Typed value) { to.inputs.host = not_empty("--host", value); }},
    {"--where", "FACT=GLOB", many, with_layers, "Projects", "Pick the hosts that match every --where",
     [](Request& to, Typed value) { to.inputs.where.push_back(value); }},
    {"--loading", "FILE", many, only(Command::hosts), "Projects",
     "Keep the hosts that read a FILE, or in a folder",
     [](Request& to, Typed value) { to.loading.push_back(not_empty("--loading", value)); }},
    {"--all", "", once, with_layers, "Projects", "Pick every host",
     [](Request& to, Typed) { to.inputs.all = true; }},
    {"--project", "PATH", once, with_layers, "Projects", "The project file or its folder",
     [](Request& to, Typed value) { to.inputs.project = not_empty("--project", value); }},
    {"--as", "NAME", once, with_layers, "Projects", "Read the files as that program does",
     [](Request& to, Typed value) { to.inputs.front_end = not_empty("--as", value); }},
    {"--hosts", "PATH", once, every_command, "Projects", "Use this inventory instead of the project's",
     [](Request& to, Typed value) { to.inputs.inventory = not_empty("--hosts", value); }},
    {"--allow", "DIR", many, with_layers, "Projects", "Let the project read in DIR too",
     [](Request& to, Typed value) { to.inputs.allowed.push_back(not_empty("--allow", value)); }},
    {"--map", "PATH=DIR", many, every_command, "Projects", "Find the absolute PATH's files in DIR",
     [](Request& to, Typed value) { to.inputs.mapped.push_back(value); }},
    {"--jobs", "N", once, every_command, "Projects", "Use N threads (default: all cores)", set_jobs},
});

}  // namespace

std::span<const OptionSpec> option_specs() {
  static const std::vector<OptionSpec> all = [] {
    std::vector<OptionSpec> specs(common_options.begin(), common_options.end());
    for (const FrontEnd* front_end : built_in_front_ends()) {
      for (const FrontEndOption& option : front_end->options) {
        // Front ends may share an option, which the help then lists under the first.
        if (option.flag.empty() ||
            std::ranges::find(specs, option.long_flag(), &OptionSpec::name) != specs.end())
          continue;
        specs.push_back({option.long_flag(), option.value,
                         option.shape == FrontEndOption::Shape::texts ? many : once,
                         option.scope == FrontEndOption::Scope::one_key ? with_key : with_layers,
                         front_end->name, option.help, nullptr, option.key,
                         option.flag.starts_with("--") ? "" : option.flag.substr(0, 2)});
      }
    }
    return specs;
  }();
  return all;
}

void OptionSpec::give(Request& request, const std::string& given) const {
  if (apply != nullptr) return apply(request, given);
  request.inputs.options.push_back({std::string(key), value.empty() ? "" : not_empty(name, given)});
}

void give_option(Request& request, const std::string& key, const std::string& value) {
  std::string flag = "--" + key;
  std::replace(flag.begin(), flag.end(), '_', '-');
  bool is_common = false;
  for (const OptionSpec& option : common_options) {
    if (option.name == flag && option.fits(request.command)) return option.give(request, value);
    is_common = is_common || option.name == flag;
  }
  if (is_common) fail(format("`{}` has no option `{}`", spec_of(request.command).name, key));
  request.inputs.options.push_back({key, value});
}

void set_output(Request& request, const std::string& name) {
  constexpr std::array<std::string_view, 6> in_order{"text", "yaml", "json", "jsonl", "markdown", "github"};
  const CommandSpec& command = spec_of(request.command);
  choose_among(format("{} -o", command.name), name, command.formats);
  request.output = static_cast<Output>(std::find(in_order.begin(), in_order.end(), name) - in_order.begin());
}

}  // namespace lamina
