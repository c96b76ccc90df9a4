#include "present/fixes.hpp"

#include "present/diagnostics.hpp"
#include "present/record.hpp"
#include "value/format.hpp"

namespace lamina {

Tree to_tree(const Fixes& fixes) {
  const auto arena = std::make_shared<Arena>();
  std::vector<TextEdit> edits;
  for (const FixedFile& file : fixes.files) {
    arena->keep(file.source);
    for (TextEdit& edit : file.edits()) edits.push_back(std::move(edit));
  }
  Record record(*arena);
  record.number("fixed", fixes.settled)
      .list("edits", edits, edit_record)
      .list("findings", fixes.remaining.findings, to_record);
  return {record.build(), arena};
}

std::string summary(const Fixes& fixes, bool is_dry_run) {
  std::string text = format("{} {} in {}\n", is_dry_run ? "would fix" : "fixed",
                            counted(fixes.settled, "finding"), counted(fixes.files.size(), "file"));
  if (fixes.spared > 0)
    text += format("left {} that a host outside the inventory might need\n", counted(fixes.spared, "line"));
  if (fixes.shared > 0)
    text += format("left {} that another use of the file might need\n", counted(fixes.shared, "line"));
  if (fixes.telling > 0) {
    text += format("left {} whose deletion would change a result, if only in the order of keys\n",
                   counted(fixes.telling, "line"));
  }
  return text;
}

}  // namespace lamina
