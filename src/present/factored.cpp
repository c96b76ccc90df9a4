#include "present/factored.hpp"

#include "present/record.hpp"
#include "value/format.hpp"
#include "write/printable.hpp"

namespace lamina {

std::string to_text(const Factored& project, std::string_view folder) {
  std::string text = format("{} of {} became {} of {}\nThe layers in {}, lowest first:\n",
                            counted(project.flat_files, "file"), counted(project.flat_lines, "line"),
                            with_commas(project.files.size()), with_commas(project.lines), printable(folder));
  for (const std::string& layer : project.layers) text += format("  {}\n", layer);
  return text;
}

Tree to_tree(const Factored& project) {
  const auto arena = std::make_shared<Arena>();
  Record record(*arena);
  record.number("flat_files", project.flat_files).number("flat_lines", project.flat_lines);
  record.number("files", project.files.size()).number("lines", project.lines).texts("layers", project.layers);
  return {record.build(), arena};
}

}  // namespace lamina
