#include "edit/factor/factor.hpp"
#include "fleet/private_files.hpp"
#include "present/record.hpp"
#include "session/commands.hpp"
#include "value/format.hpp"
#include "write/printable.hpp"

namespace lamina {

Status run_factor(Session& session) {
  const Request& request = session.request;
  if (request.operands.size() < 2) fail("`factor` needs the files of at least two hosts");
  if (!request.out) fail("`factor` needs `--out DIR`, the folder for the new project");
  const Factored project = plan_project(request.inputs, request.operands, *request.out, request.schedule);

  PrivateFiles folder(fold_path(join_path(directory_of(request.inputs), *request.out)), *request.out, {});
  std::size_t lines = 0;
  std::vector<PrivateFiles::Ticket> tickets;
  for (const auto& [file, text] : project.files) {
    tickets.push_back(folder.stage(file, text));
    lines += count_lines(text);
  }
  folder.sync();
  auto ticket = tickets.begin();
  for (const auto& [file, text] : project.files) folder.move(*ticket++, file);

  if (session.wants_tree()) {
    const auto arena = std::make_shared<Arena>();
    Record record(*arena);
    record.number("flat_files", request.operands.size()).number("flat_lines", project.flat_lines);
    record.number("files", project.files.size()).number("lines", lines).texts("layers", project.layers);
    session.give({record.build(), arena}, Dialect::yaml);
    return Status::success;
  }
  std::string text = format("{} of {} became {} of {}\nThe layers in {}, lowest first:\n",
                            counted(request.operands.size(), "file"), counted(project.flat_lines, "line"),
                            with_commas(project.files.size()), with_commas(lines), printable(*request.out));
  for (const std::string& layer : project.layers) text += format("  {}\n", layer);
  session.console.print(text);
  return Status::success;
}

}  // namespace lamina
