#include "cli/named_files.hpp"

#include <algorithm>

#include "cli/terminal.hpp"
#include "fleet/fleet.hpp"
#include "fleet/project_search.hpp"
#include "read/paths.hpp"
#include "session/grammar.hpp"
#include "value/format.hpp"

namespace lamina {

namespace {

FileKind kind_of_named(const std::string& name) { return disk()->kind(join_path(working_directory(), name)); }

bool is_named_file(const std::string& name) { return kind_of_named(name) == FileKind::file; }

/// For a command that is bound to fail: says so if a file stands where a KEY or a host belongs.
void refuse_misplaced_files(const Request& request) {
  const Inputs& inputs = request.inputs;
  if (inputs.front_end) return;
  if (request.command == Command::compare && request.operands.size() == 2 &&
      std::ranges::all_of(request.operands, is_named_file) && !can_open(inputs)) {
    fail("`compare` takes two hosts of a project, but files were named", {},
         format("compare files with `lamina diff {} {}`", request.operands[0], request.operands[1]));
  }
  if (request.key.empty() || inputs.files.empty() || !is_named_file(request.key)) return;
  const std::string& last = inputs.files.back().name;
  if (last != "-" && kind_of_named(last) == FileKind::missing) {
    fail(format("cannot read {}: there is no such file", last), {},
         format("the KEY comes before the files: `lamina {} {} {}`", spec_of(request.command).name, last,
                request.key));
  }
}

}  // namespace

void check_named_files(const Request& request) {
  refuse_misplaced_files(request);
  const Inputs& inputs = request.inputs;
  if (inputs.files.size() != 1 || inputs.module || inputs.front_end || inputs.files.front().name == "-")
    return;
  const std::string& name = inputs.files.front().name;
  const FileKind kind = kind_of_named(name);
  Inputs meant;
  if (kind == FileKind::missing) {
    meant.host = name;
    if (!can_open(meant)) return;
    fail(format("cannot read {}: there is no such file", name), {},
         format("to pick that host, write `--host {}`", name));
  }
  if (kind == FileKind::folder) {
    meant.project = name;
    if (!can_open(meant)) return;
    fail(format("cannot read {}: it is a folder, not a file", name), {},
         format("to use the project in it, write `--project {}`", name));
  }
  if (!has_project_name(inputs, name)) return;
  if (request.command == Command::lint) {
    fail(format("{} is a project's file, and as a layer it would pass unchecked", name), {},
         format("to lint the project, write `--project {}`", name));
  }
  Terminal().show(std::vector{Diagnostic{
      .title = format("{0} is read as a plain layer; to use it as a project, write `--project {0}`", name),
      .severity = Severity::warning}});
}

}  // namespace lamina
