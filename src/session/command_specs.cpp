#include <algorithm>
#include <array>

#include "session/commands.hpp"
#include "session/grammar.hpp"
#include "value/format.hpp"
#include "value/suggest.hpp"

namespace lamina {
namespace {

constexpr CommandSpec::Hosts no_host = CommandSpec::Hosts::none;
constexpr CommandSpec::Hosts all_hosts = CommandSpec::Hosts::all;

constexpr auto commands = std::to_array<CommandSpec>({
    {Command::render, run_render, no_host, "render", "[FILE...]",
     "Print the configuration, or write a file for each host", "yaml|json|jsonl",
     R"(FILEs are layers, lowest first; `-` is standard input. With none, the nearest
project chooses the layers.

Examples:
  lamina render base.yaml prod.yaml --set db.port=5433
  lamina render --host web1 --annotate
  lamina render --all --out build/hosts
)"},
    {Command::get, run_get, no_host, "get", "KEY [FILE...]", "Print one value", "yaml|json",
     R"(KEY is a path such as db.hosts[0].name, with ."x.y" for a key that holds a dot.
A scalar is printed bare. The exit status is 1 if there is no such key.

Examples:
  port=$(lamina get db.port base.yaml prod.yaml)
  lamina get ntp.servers --where site=fra -o json
)"},
    {Command::explain, run_explain, no_host, "explain", "KEY [FILE...]",
     "Show where a value came from, and why", "text|json",
     R"(Lists all that set, extended or deleted KEY, each with its file and line, and the
layers that were skipped. The exit status is 1 if there is no such key.

Examples:
  lamina explain db.port base.yaml prod.yaml
  lamina explain packages --host web1
)"},
    {Command::deps, run_deps, no_host, "deps", "[FILE...]", "List every file that is read", "text|json",
     R"(Each file is listed once, on a line of its own, includes too.

Examples:
  lamina deps config.yaml
  lamina deps --host web1
)"},
    {Command::hosts, run_hosts, all_hosts, "hosts", "", "List the hosts", "text|json",
     R"(Each is listed on a line of its own, in byte order.

Examples:
  lamina hosts
  lamina hosts --where roles=db
  lamina hosts --loading shared/motd.txt
)"},
    {Command::query, run_query, all_hosts, "query", "KEY",
     "List a key's distinct values, each with its hosts", "text|json",
     R"(Looks at all hosts of the project, unless some are picked. The commonest value
comes first. KEY may be a pattern, with `*` in a key, `[*]` for any item and
`**` for any depth.

Examples:
  lamina query backup.keep_daily
  lamina query nginx.version --where 'site=fra*' -o json
  lamina query '**.*timeout*'
)"},
    {Command::compare, run_compare, no_host, "compare", "HOST HOST", "Show how two hosts differ, and why",
     "text|json",
     R"(Gives each side's value, with its line and the reason why that layer applies.
The exit status is 1 if there is a difference.

Examples:
  lamina compare web1 web2
)"},
    {Command::diff, run_diff, all_hosts, "diff", "[OLD [NEW]]", "Show what a change does, and to which hosts",
     "text|json|markdown",
     R"(Each side is a git revision, or else a project folder. OLD is HEAD and NEW the
working tree, unless given. Two files or pipes are compared as they render. The
exit status is 1 if there is a difference.

Examples:
  lamina diff
  lamina diff origin/main HEAD -o markdown
  lamina diff old.yaml new.yaml
)"},
    {Command::check, run_check, all_hosts, "check", "[FILE...]", "Validate every host against a JSON Schema",
     "text|json|github",
     R"(The schema is --schema, or `schema:` in the project file, or the program's own.
The exit status is 1 if there is a violation, and 2 for a bad schema.

Examples:
  lamina check
  lamina check base.yaml prod.yaml --schema schema.json
)"},
    {Command::schema, run_schema, all_hosts, "schema", "[FILE...]", "Print a schema inferred from the hosts",
     "json|yaml",
     R"(It has the keys and kinds that the hosts have today, refuses other keys, and
holds no value.

Examples:
  lamina schema > schema.json
  lamina schema --where role=db -o yaml
)"},
    {Command::lint, run_lint, all_hosts, "lint", "[FILE...]", "Find dead and doubtful configuration",
     "text|json|github",
     R"(Each finding names its rule and what to do. A comment `# lamina: ignore RULE`
silences a line. The exit status is 1 if there is a finding.

Examples:
  lamina lint
  lamina lint base.yaml prod.yaml --ignore ambiguous-scalar
  lamina lint --fix --dry-run
)"},
    {Command::factor, run_factor, no_host, "factor", "FILE...", "Turn a flat file for each host into layers",
     "text|json",
     R"(Writes a new project in --out, with layers for the facts in --hosts that explain
the most. It first proves that each host renders equal to its file.

Examples:
  lamina factor flat/*.yaml --hosts hosts.yaml --out project
)"},
});

}  // namespace

std::span<const CommandSpec> command_specs() { return commands; }

const CommandSpec& spec_of(Command command) { return commands.at(static_cast<std::size_t>(command)); }

Output usual_output(Command command) {
  const std::string_view formats = spec_of(command).formats;
  if (formats.starts_with("json")) return Output::json;
  return formats.starts_with("yaml") ? Output::yaml : Output::text;
}

Command find_command(std::string_view name) {
  std::vector<std::string_view> names;
  for (const CommandSpec& command : commands) {
    if (command.name == name) return command.command;
    names.push_back(command.name);
  }
  const std::string near = did_you_mean(name, names);
  fail(format("unknown command `{}`", name), {}, near.empty() ? "see `lamina --help`" : near);
}

void take_operands(std::span<const std::string> operands, Request& request) {
  const CommandSpec& command = spec_of(request.command);
  const auto usage = [&] { return format("usage: lamina {} [OPTIONS] {}", command.name, command.operands); };
  if (std::find(operands.begin(), operands.end(), "") != operands.end())
    fail("an argument is empty", {}, usage());
  if (command.operands.starts_with("KEY")) {
    if (operands.empty()) fail(format("`{}` needs a KEY", command.name), {}, usage());
    request.key = operands.front();
    operands = operands.subspan(1);
  }
  // A front end's files may be hosts.
  const bool is_about_hosts = request.command == Command::hosts || request.command == Command::query;
  for (const std::string& operand : operands) {
    if (command.operands.ends_with("[FILE...]") || (is_about_hosts && request.inputs.front_end)) {
      request.inputs.files.push_back({operand});
    } else if (command.operands == "FILE..." ||
               ((request.command == Command::diff || request.command == Command::compare) &&
                request.operands.size() < 2)) {
      request.operands.push_back(operand);
    } else if (is_about_hosts) {
      fail(format("unexpected argument `{}`: `{}` looks at a project's hosts", operand, command.name), {},
           format("`--project PATH` names the project, and `--host` or `--where` picks hosts{}",
                  request.command == Command::query ? "; for a stack of files, use `get` or `explain`" : ""));
    } else {
      fail(format("unexpected argument `{}`", operand), {}, usage());
    }
  }
}

}  // namespace lamina
