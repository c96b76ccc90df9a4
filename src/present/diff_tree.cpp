#include <array>
#include <map>

#include "present/diagnostics.hpp"
#include "present/diff_digest.hpp"
#include "present/record.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

const Node* site_record(Arena& arena, const ChangeSite& site) {
  return Record(arena)
      .text("file", site.file)
      .number("line", site.line)
      .text("side", site.on_old_side ? "old" : "new")
      .build();
}

const Node* detail_record(Arena& arena, const Delta& delta, const std::string& path, const Edit* edit) {
  const Shown before = edit == nullptr                     ? delta.old_value
                       : edit->form == Edit::Form::removed ? edit->value
                                                           : Shown();
  const Shown after = edit == nullptr                     ? delta.new_value
                      : edit->form == Edit::Form::removed ? Shown()
                                                          : edit->value;
  const bool has_moved = edit != nullptr && edit->form == Edit::Form::moved;
  Record record(arena);
  record.text("key", delta.key);
  record.text("path", edit != nullptr ? format("{}[{}]", path == "." ? "" : path, edit->index) : path);
  record.text("change", has_moved           ? "moved"
                        : before == nullptr ? "added"
                        : after == nullptr  ? "removed"
                                            : "changed");
  if (before != nullptr) record.value("old", before);
  if (after != nullptr) record.value("new", after);
  const ChangeSite site = edit != nullptr        ? edit->site
                          : delta.places.empty() ? ChangeSite{}
                                                 : delta.places.front();
  if (site.file.empty()) return record.value("file", nullptr).value("line", nullptr).build();
  return record.text("file", site.file).number("line", site.line).build();
}

/// One for each field that changes, and for each item that comes, goes or moves.
std::vector<const Node*> detail_records(Arena& arena, const Change& change) {
  std::vector<const Node*> records;
  const auto add = [&](const Delta& delta, const std::string& path) {
    if (!delta.edits_items()) return records.push_back(detail_record(arena, delta, path, nullptr));
    for (const Edit& edit : delta.edits) records.push_back(detail_record(arena, delta, path, &edit));
  };
  if (change.edits_items()) add(change, change.key);
  for (const Detail& detail : change.details) add(detail, detail.path);
  return records;
}

const Node* change_record(Arena& arena, const Change& change, const std::vector<const Node*>& names) {
  Record record(arena);
  record.text("key", change.key);
  if (change.old_value != nullptr) record.value("old", change.old_value);
  if (change.new_value != nullptr) record.value("new", change.new_value);
  std::vector<const Node*> hosts;
  for (const std::uint32_t host : change.hosts) {
    if (names[host]->size != 0) hosts.push_back(names[host]);
  }
  record.list("hosts", hosts);
  if (change.places.empty()) {
    record.value("file", nullptr).value("line", nullptr);
  } else {
    record.text("file", change.places.front().file).number("line", change.places.front().line);
  }

  if (change.places.size() > 1) record.list("places", change.places, site_record);
  if (change.is_caused_elsewhere()) record.list("causes", change.causes, site_record);
  if (change.edits_items() || !change.details.empty()) record.list("details", detail_records(arena, change));
  return record.build();
}

const Node* unreadable_record(Arena& arena, const UnreadableChange& change) {
  constexpr std::array forms{"changed", "added", "removed", "reordered"};
  return Record(arena)
      .text("file", change.file)
      .text("change", forms.at(static_cast<std::size_t>(change.form)))
      .texts("hosts", change.hosts)
      .build();
}

const Node* unloaded_record(Arena& arena, const UnloadedChange& change) {
  constexpr std::array forms{"changed", "added", "removed"};
  return Record(arena)
      .text("file", change.file)
      .text("change", forms.at(static_cast<std::size_t>(change.form)))
      .texts("keys", change.keys)
      .flag("may_matter", change.may_matter)
      .build();
}

std::vector<const Node*> failing_records(Arena& arena, const std::vector<Diagnostic>& errors) {
  std::map<std::string, std::string> by_host;
  for (Diagnostic error : errors) {
    std::vector<std::string> hosts = std::exchange(error.hosts, {});
    if (hosts.empty()) hosts.emplace_back();
    const std::string text = to_text(error);
    for (const std::string& host : hosts) by_host[host] += text;
  }
  std::vector<const Node*> records;
  records.reserve(by_host.size());
  for (const auto& [host, text] : by_host)
    records.push_back(Record(arena).text("host", host).text("error", text).build());
  return records;
}

}  // namespace

Tree to_tree(const DiffReport& report) {
  const auto arena = std::make_shared<Arena>();
  arena->keep(report.arena);
  std::vector<const Node*> names;
  names.reserve(report.hosts.size());
  for (const std::string& name : report.hosts) names.push_back(make_string(*arena, name));
  std::vector<const Node*> changes;
  changes.reserve(report.changes.size());
  for (const Change& change : report.changes) changes.push_back(change_record(*arena, change, names));
  Record record(*arena);
  record.list("changes", changes);
  if (!report.unreadable.empty()) record.list("encrypted", report.unreadable, unreadable_record);
  if (!report.unloaded.empty()) record.list("unloaded", report.unloaded, unloaded_record);
  if (!report.notices.empty()) record.list("notices", report.notices, to_record);
  return {record.texts("added_hosts", report.added_hosts)
              .texts("removed_hosts", report.removed_hosts)
              .texts("fixed_hosts", report.fixed_hosts)
              .list("failing", failing_records(*arena, report.errors))
              .build(),
          arena};
}

}  // namespace lamina
