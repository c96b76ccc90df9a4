#include "present/diagnostics.hpp"
#include "present/record.hpp"

namespace lamina {
const Node* edit_record(Arena& arena, const TextEdit& edit) {
  const Origin end = origin_at(*edit.source, edit.end);
  return Record(arena)
      .place(origin_at(*edit.source, edit.begin))
      .number("end_line", end.line)
      .number("end_column", end.column)
      .text("text", edit.text)
      .build();
}

const Node* to_record(Arena& arena, const Diagnostic& diagnostic) {
  Record record(arena);
  diagnostic.rule.empty() ? record.text("severity", to_string(diagnostic.severity))
                          : record.text("rule", diagnostic.rule);
  const Place place = diagnostic.places.empty() ? Place() : diagnostic.places.front();
  record.place(place.origin);
  if (place.end_line != 0) record.number("end_line", place.end_line).number("end_column", place.end_column);
  record.text("message", diagnostic.title);
  if (!diagnostic.hint.empty()) record.text("hint", diagnostic.hint);
  if (!diagnostic.hosts.empty()) record.texts("hosts", diagnostic.hosts);
  if (!diagnostic.edits.empty()) record.list("edits", diagnostic.edits, edit_record);
  return record.build();
}

Tree to_tree(std::span<const Diagnostic> diagnostics) {
  const auto arena = std::make_shared<Arena>();
  Draft records(*arena, Kind::list, {}, diagnostics.size());
  for (const Diagnostic& diagnostic : diagnostics) records.push_back(to_record(*arena, diagnostic));
  return {records.seal(), arena};
}

}  // namespace lamina
