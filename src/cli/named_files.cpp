#include "cli/named_files.hpp"

#include "cli/terminal.hpp"
#include "fleet/fleet.hpp"
#include "fleet/project_search.hpp"
#include "read/paths.hpp"
#include "value/format.hpp"

namespace lamina {

void check_named_files(const Request& request) {
  const Inputs& inputs = request.inputs;
  if (inputs.files.size() != 1 || inputs.module || inputs.front_end || inputs.files.front().name == "-")
    return;
  const std::string& name = inputs.files.front().name;
  const FileKind kind = disk()->kind(join_path(working_directory(), name));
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
