#include <algorithm>
#include <array>
#include <charconv>

#include "cli/grammar.hpp"
#include "read/scalar.hpp"
#include "value/format.hpp"
#include "value/suggest.hpp"

namespace lamina {
namespace {

using Value = const std::string&;
using enum OptionSpec::Times;

constexpr unsigned most_jobs = 1024;

constexpr unsigned only(Command command) { return 1U << static_cast<unsigned>(command); }
constexpr unsigned every_command = ~0U;
constexpr unsigned with_files = ~(only(Command::query) | only(Command::diff));
constexpr unsigned with_key = only(Command::get) | only(Command::explain) | only(Command::query);

std::vector<std::string_view> split_choices(std::string_view choices) {
  std::vector<std::string_view> names;
  for (std::size_t start = 0; start < choices.size(); start += names.back().size() + 1) {
    names.push_back(choices.substr(start, choices.find('|', start) - start));
  }
  return names;
}

/// Gives back a value that is among `a|b|c`.
Value choose(std::string_view option, Value value, std::string_view choices) {
  const std::vector<std::string_view> names = split_choices(choices);
  if (std::find(names.begin(), names.end(), value) != names.end()) return value;
  std::string listed(names.front());
  for (std::size_t i = 1; i < names.size(); ++i) {
    listed += format("{}{}", i + 1 == names.size() ? " or " : ", ", names[i]);
  }
  fail(format("`{}` takes {}, not `{}`", option, listed, value), {}, did_you_mean(value, names));
}

Value not_empty(std::string_view option, Value value) {
  if (value.empty()) fail(format("the value of `{}` is empty", option));
  return value;
}

void set_jobs(Arguments& arguments, Value value) {
  const char* const end = value.data() + value.size();
  const auto result = std::from_chars(value.data(), end, arguments.jobs);
  if (result.ec != std::errc() || result.ptr != end || arguments.jobs < 1 || arguments.jobs > most_jobs) {
    fail(format("`--jobs` takes a number from 1 to {}, not `{}`", most_jobs, value));
  }
}

constexpr auto options = std::to_array<OptionSpec>({
    {"--output", "FORMAT", once, ~only(Command::deps), "Output", "", set_output},
    {"--annotate", "", once, only(Command::render), "Output", "Add `# file:line` to each value",
     [](Arguments& to, Value) { to.annotate = true; }},
    {"--out", "DIR", once, only(Command::render), "Output", "Write DIR/HOST.yaml (or .json) for each host",
     [](Arguments& to, Value value) { to.out = not_empty("--out", value); }},
    {"--check", "", once, only(Command::render), "Output", "With --out: only list what would change",
     [](Arguments& to, Value) { to.check = true; }},
    {"--ignore", "RULE", many, only(Command::lint), "Output", "Turn a rule off",
     [](Arguments& to, Value value) { to.ignored_rules.push_back(value); }},
    {"--show-secrets", "", once, every_command, "Output", "Do not hide secrets in reports and errors",
     [](Arguments& to, Value) { to.show_secrets = true; }},

    {"--set", "KEY=YAML", many, every_command, "Layers", "Set a value above all files",
     [](Arguments& to, Value value) {
       to.inputs.assignments.push_back({value, false});
     }},
    {"--set-string", "KEY=TEXT", many, every_command, "Layers", "Set a string, taken as it is",
     [](Arguments& to, Value value) {
       to.inputs.assignments.push_back({value, true});
     }},
    {"--dialect", "NAME", once, every_command, "Layers", "Read as yaml, borgmatic, salt or puppet does",
     [](Arguments& to, Value value) {
       to.inputs.dialect = parse_dialect(choose("--dialect", value, "yaml|borgmatic|salt|puppet"));
     }},
    {"--lists", "RULE", once, every_command, "Layers", "Between layers: replace (default) or append",
     [](Arguments& to, Value value) {
       to.inputs.lists =
           choose("--lists", value, "replace|append") == "append" ? Lists::append : Lists::replace;
     }},
    {"--module", "NAME", once, with_files, "Layers", "The FILEs are NAME's settings file and pillars",
     [](Arguments& to, Value value) { to.inputs.module = not_empty("--module", value); }},
    {"--facts", "FILE", many, every_command, "Layers", "Take facts from YAML or JSON",
     [](Arguments& to, Value value) { to.inputs.fact_files.push_back({not_empty("--facts", value)}); }},
    {"--fact", "KEY=YAML", many, every_command, "Layers", "Set one fact; wins over --facts",
     [](Arguments& to, Value value) { to.inputs.facts.push_back(value); }},

    {"--host", "NAME", once, every_command, "Projects", "Pick one host",
     [](Arguments& to, Value value) { to.inputs.host = not_empty("--host", value); }},
    {"--where", "FACT=GLOB", many, every_command, "Projects", "Pick the hosts that match every --where",
     [](Arguments& to, Value value) { to.inputs.where.push_back(value); }},
    {"--all", "", once, every_command, "Projects", "Pick every host",
     [](Arguments& to, Value) { to.inputs.all = true; }},
    {"--project", "PATH", once, every_command, "Projects", "The project file or its folder",
     [](Arguments& to, Value value) { to.inputs.project = not_empty("--project", value); }},
    {"--hosts", "PATH", once, every_command, "Projects", "Use this inventory instead of the project's",
     [](Arguments& to, Value value) { to.inputs.inventory = not_empty("--hosts", value); }},
    {"--allow", "DIR", many, every_command, "Projects", "Let the project read in DIR too",
     [](Arguments& to, Value value) { to.inputs.allowed.push_back(not_empty("--allow", value)); }},
    {"--jobs", "N", once, every_command, "Projects", "Use N threads (default: all cores)", set_jobs},

    {"--environment", "NAME", once, every_command, "Hiera", "Puppet's environment (default: production)",
     [](Arguments& to, Value value) { to.inputs.hiera.environment = not_empty("--environment", value); }},
    {"--skip-level", "NAME", many, every_command, "Hiera", "Go on without a level of the hierarchy",
     [](Arguments& to, Value value) { to.inputs.hiera.skipped_levels.push_back(value); }},
    {"--merge", "STRATEGY", once, with_key, "Hiera", "first, unique, hash or deep",
     [](Arguments& to, Value value) {
       to.inputs.hiera.merge = choose("--merge", value, "first|unique|hash|deep");
     }},
    {"--knock-out-prefix", "TEXT", once, with_key, "Hiera", "With --merge deep: marks a value to remove",
     [](Arguments& to, Value value) {
       to.inputs.hiera.knockout_prefix = not_empty("--knock-out-prefix", value);
     }},
    {"--merge-hash-arrays", "", once, with_key, "Hiera", "With --merge deep: merge hashes by position",
     [](Arguments& to, Value) { to.inputs.hiera.merge_hash_arrays = true; }},
    {"--sort-merged-arrays", "", once, with_key, "Hiera", "With --merge deep: sort merged arrays",
     [](Arguments& to, Value) { to.inputs.hiera.sort_merged_arrays = true; }},
});

}  // namespace

std::span<const OptionSpec> option_specs() { return options; }

void set_output(Arguments& arguments, const std::string& name) {
  constexpr std::array<std::string_view, 6> in_order{"text", "yaml", "json", "jsonl", "markdown", "github"};
  const CommandSpec& command = spec_of(arguments.command);
  choose(format("{} -o", command.name), name, command.formats);
  arguments.output =
      static_cast<Output>(std::find(in_order.begin(), in_order.end(), name) - in_order.begin());
}

}  // namespace lamina
