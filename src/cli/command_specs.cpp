#include <array>

#include "cli/grammar.hpp"

namespace lamina {
namespace {

constexpr std::array<CommandSpec, 7> commands{{
    {Command::render, "render", "[FILE...]", "Print the configuration, or write a file for each host",
     "yaml|json|jsonl",
     R"(FILEs are layers, lowest first; `-` is standard input. With none, the nearest
project chooses the layers.

Examples:
  lamina render base.yaml prod.yaml --set db.port=5433
  lamina render --host web1 --annotate
  lamina render --all --out build/hosts
)"},
    {Command::get, "get", "KEY [FILE...]", "Print one value", "yaml|json",
     R"(KEY is a path such as db.hosts[0].name, with ."x.y" for a key that holds a dot.
A scalar is printed bare. The exit status is 1 if there is no such key.

Examples:
  port=$(lamina get db.port base.yaml prod.yaml)
  lamina get ntp.servers --where site=fra -o json
)"},
    {Command::explain, "explain", "KEY [FILE...]", "Show where a value came from, and why", "text|json",
     R"(Lists all that set, extended or deleted KEY, each with its file and line, and the
layers that were skipped. The exit status is 1 if there is no such key.

Examples:
  lamina explain db.port base.yaml prod.yaml
  lamina explain packages --host web1
)"},
    {Command::deps, "deps", "[FILE...]", "List every file that is read", "text",
     R"(Each file is listed once, on a line of its own, includes too.

Examples:
  lamina deps config.yaml
  lamina deps --host web1
)"},
    {Command::query, "query", "KEY", "List a key's distinct values, each with its hosts", "text|json",
     R"(Looks at all hosts of the project, unless some are picked. The commonest value
comes first.

Examples:
  lamina query backup.keep_daily
  lamina query nginx.version --where 'site=fra*' -o json
)"},
    {Command::diff, "diff", "[OLD [NEW]]", "Show what a change does, and to which hosts",
     "text|json|markdown",
     R"(Each side is a git revision, or else a project folder. OLD is HEAD and NEW the
working tree, unless given. The exit status is 1 if there is a difference.

Examples:
  lamina diff
  lamina diff origin/main HEAD -o markdown
)"},
    {Command::lint, "lint", "[FILE...]", "Find dead and doubtful configuration", "text|json|github",
     R"(The rules are no-effect, never-wins, no-target, unused-file, unused-branch,
unknown-fact, repeated-include and ambiguous-scalar. The exit status is 1 if
there is a finding.

Examples:
  lamina lint
  lamina lint base.yaml prod.yaml --ignore ambiguous-scalar
)"},
}};

}  // namespace

std::span<const CommandSpec> command_specs() { return commands; }

const CommandSpec& spec_of(Command command) { return commands.at(static_cast<std::size_t>(command)); }

}  // namespace lamina
