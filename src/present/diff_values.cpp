
#include "present/diff_digest.hpp"
#include "present/glance.hpp"
#include "value/format.hpp"
#include "value/text.hpp"
#include "write/writer.hpp"

namespace lamina {
namespace {

constexpr std::size_t widest_brief = 72;

bool spans_lines(const Node* value) {
  return value != nullptr && value->kind == Kind::string && value->text().find('\n') < value->size - 1;
}

/// On one line if it is short, else as block YAML. The later lines of an item are indented.
void add_value_lines(std::vector<DiffDigest::Line>& lines, char sign, Shown shown, Dialect dialect,
                     bool is_item) {
  const Node& value = *shown;
  const std::string flow = to_flow(value, dialect);
  const bool fits = value.is_scalar() ? !spans_lines(&value) : flow.size() <= widest_brief;
  const std::string text = fits ? flow : to_text(value, {.dialect = dialect});
  for (const std::string_view line : lines_of(text)) {
    const std::string_view margin = !is_item || fits ? "" : line.data() == text.data() ? "- " : "  ";
    lines.push_back({sign, format("{}{}", margin, printable(line))});
  }
}

void add_item_lines(DiffDigest::Entry& entry, const Delta& change, Dialect dialect) {
  for (const Edit& edit : change.edits) {
    const char sign = edit.form == Edit::Form::moved ? '~' : edit.form == Edit::Form::added ? '+' : '-';
    if (edit.form != Edit::Form::moved) {
      add_value_lines(entry.lines, sign, edit.value, dialect, true);
    } else {
      entry.lines.push_back(
          {sign, (edit.label.empty() ? glance(edit.value, dialect, widest_brief) : printable(edit.label)) +
                     "  (moved)"});
    }
  }
}

void add_text_lines(DiffDigest::Entry& entry, const Delta& change) {
  for (const Edit& edit : change.edits) {
    const char sign = edit.form == Edit::Form::added ? '+' : edit.form == Edit::Form::removed ? '-' : ' ';
    entry.lines.push_back({sign, edit.form == Edit::Form::gap ? "..." : printable(edit.value->text())});
  }
}

void add_whole_values(DiffDigest::Entry& entry, const Delta& change, Dialect dialect) {
  const std::string before = change.old_value != nullptr ? to_flow(*change.old_value, dialect) : "";
  const std::string after = change.new_value != nullptr ? to_flow(*change.new_value, dialect) : "";
  const bool is_short = before.size() + after.size() <= widest_brief;
  if (is_short && !spans_lines(change.old_value) && !spans_lines(change.new_value)) {
    entry.brief = printable(format("{}{}{}", before, entry.sign == '~' ? " -> " : "", after));
  } else if (!change.counterpart.empty()) {
    entry.brief = format("(moved {} {})", entry.sign == '+' ? "from" : "to", printable(change.counterpart));
  } else if (before == after) {
    entry.brief = "(a hidden part changed)";
  } else {
    if (change.old_value != nullptr) add_value_lines(entry.lines, '-', change.old_value, dialect, false);
    if (change.new_value != nullptr) add_value_lines(entry.lines, '+', change.new_value, dialect, false);
  }
}

}  // namespace

DiffDigest::Entry describe_change(const Delta& change, Dialect dialect) {
  const char sign = change.old_value == nullptr ? '+' : change.new_value == nullptr ? '-' : '~';
  DiffDigest::Entry entry{sign, printable(change.key)};
  if (change.edits.empty() || change.new_value == nullptr) {
    add_whole_values(entry, change, dialect);
  } else if (change.new_value->is_list()) {
    add_item_lines(entry, change, dialect);
  } else {
    add_text_lines(entry, change);
  }
  return entry;
}

}  // namespace lamina
