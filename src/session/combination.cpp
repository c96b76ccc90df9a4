#include <algorithm>
#include <initializer_list>

#include "session/grammar.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

struct Given {
  std::string_view option;
  bool is_given;
};

std::vector<std::string_view> given_among(std::initializer_list<Given> options) {
  std::vector<std::string_view> names;
  for (const Given& option : options) {
    if (option.is_given) names.push_back(option.option);
  }
  return names;
}

void check_inputs(const Inputs& inputs) {
  const auto pickers = given_among(
      {{"--host", inputs.host.has_value()}, {"--where", !inputs.where.empty()}, {"--all", inputs.all}});
  if (pickers.size() > 1)
    fail(format("`{}` and `{}` both pick hosts", pickers[0], pickers[1]), {}, "give one of them");

  auto for_projects = given_among({{"--project", inputs.project.has_value()},
                                   {"--hosts", inputs.inventory.has_value()},
                                   {"--allow", !inputs.allowed.empty()}});
  for_projects.insert(for_projects.begin(), pickers.begin(), pickers.end());
  if (!inputs.files.empty() && !inputs.front_end && !for_projects.empty()) {
    fail(format("`{}` is for a project, but the file `{}` was named", for_projects[0], inputs.files[0].name),
         {}, "name no file to use a project; `--project PATH` says which");
  }
  if (inputs.module && inputs.files.empty()) {
    fail("`--module` needs a settings file", {},
         "write `--module NAME DEFAULTS [PILLAR...]`, or `--settings NAME` for a Salt project");
  }

  const auto piped = [](const std::vector<Input>& files) {
    return std::count_if(files.begin(), files.end(), [](const Input& file) { return file.name == "-"; });
  };
  if (piped(inputs.files) + piped(inputs.fact_files) + (inputs.inventory == "-" ? 1 : 0) +
          (inputs.schema == "-" ? 1 : 0) >
      1) {
    fail("standard input (`-`) can be read only once");
  }
}

void check_output(const Request& request) {
  const bool picks_hosts = request.inputs.picks_hosts();
  const std::string how_to_pick = "pick a project's hosts with `--all`, `--where` or `--host`";
  if (request.annotate && request.output != Output::yaml && request.output != Output::data) {
    fail("`--annotate` adds comments, which JSON does not have", {},
         "`lamina explain KEY -o json` gives origins as data");
  }
  if (request.dry_run && !request.fix) fail("`--dry-run` needs `--fix`");
  const Inputs& inputs = request.inputs;
  if (request.fix && !(inputs.assignments.empty() && inputs.facts.empty() && inputs.fact_files.empty())) {
    fail("`--fix` goes by the files alone, and cannot take --set, --fact or --facts", {},
         "a line that these make dead is needed without them");
  }
  if (request.check && !request.out) fail("`--check` needs `--out DIR`, the folder to compare with");
  if (request.out && request.command == Command::render && !picks_hosts)
    fail("`--out` writes a file for each host, but none was picked", {}, how_to_pick);
  if (request.output != Output::jsonl) return;
  if (request.out) fail("`--out` writes yaml or json, not jsonl");
  if (!picks_hosts) fail("`-o jsonl` prints a line for each host, but none was picked", {}, how_to_pick);
}

}  // namespace

void check_combination(const Request& request) {
  check_inputs(request.inputs);
  check_output(request);
}

}  // namespace lamina
