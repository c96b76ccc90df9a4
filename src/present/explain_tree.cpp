#include "present/explain_text.hpp"
#include "present/record.hpp"

namespace lamina {
namespace {

std::string_view outcome_name(Explanation::Outcome outcome) {
  if (outcome == Explanation::Outcome::wins) return "wins";
  if (outcome == Explanation::Outcome::idle) return "no effect";
  return outcome == Explanation::Outcome::contributes ? "contributes" : "overridden";
}

const Node* event_record(Arena& arena, const Explanation::Event& event) {
  Record record(arena);
  record.place(event.origin).text("action", to_string(event.action)).value("value", event.value);
  record.text("reason", event.reason.text()).text("outcome", outcome_name(event.outcome));
  record.list("via", event.via,
              [](Arena& in, const Origin& origin) { return Record(in).place(origin).build(); });
  if (event.parent) record.text("parent", *event.parent);
  return record.build();
}

const Node* ingredient_record(Arena& arena, const Explanation::Ingredient& part) {
  return Record(arena)
      .text("key", part.name)
      .value("value", part.value)
      .place(part.origin)
      .number("depth", part.depth)
      .build();
}

const Node* skipped_record(Arena& arena, const Explanation::Skipped& layer) {
  return Record(arena).text("layer", layer.name.text()).text("reason", layer.reason.text()).build();
}

const Node* unreadable_layer_record(Arena& arena, const Explanation::Unreadable& layer) {
  return Record(arena)
      .text("file", layer.file)
      .text("reason", layer.reason.text())
      .flag("may_override", layer.may_override)
      .build();
}

}  // namespace

Tree to_tree(const Explanation& explanation) {
  const auto arena = std::make_shared<Arena>();
  arena->keep(explanation.arena);
  Record record(*arena);
  record.text("key", explanation.key);
  if (!explanation.host.empty()) record.text("host", explanation.host);
  record.flag("found", explanation.value != nullptr).value("value", explanation.value);
  if (!explanation.hint.empty()) record.text("hint", explanation.hint);
  record.list("history", explanation.history, event_record);
  record.list("made_from", explanation.made_from, ingredient_record);
  if (!explanation.mentions.empty()) record.list("mentions", explanation.mentions, ingredient_record);
  if (!explanation.unreadable.empty())
    record.list("encrypted", explanation.unreadable, unreadable_layer_record);
  record.list("skipped", explanation.skipped, skipped_record);
  return {record.build(), arena};
}

}  // namespace lamina
