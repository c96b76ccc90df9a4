#include "present/comparison.hpp"

#include <span>

#include "present/columns.hpp"
#include "present/glance.hpp"
#include "present/record.hpp"
#include "value/format.hpp"

namespace lamina {
namespace {

using Compared = Comparison::Row;

constexpr std::size_t compared_collection_width = 100;
constexpr std::size_t compared_scalar_width = 1000;

/// One host's line under a key.
struct ComparedLine {
  std::size_t side;
  std::string what;
  const Comparison::Side* source;
};

/// Empty if there is nothing to say of this side.
std::string describe_side(const Compared& row, std::size_t at, Dialect dialect) {
  const auto brief = [&](Shown value) {
    return glance(value, dialect, value->is_scalar() ? compared_scalar_width : compared_collection_width);
  };
  const Comparison::Side& side = row.sides.at(at);
  const bool has_place = side.origin.source != nullptr;
  switch (row.form) {
    case Compared::Form::value:
      return side.value != nullptr ? brief(side.value) : has_place ? "(deleted)" : "(not set)";
    case Compared::Form::item:
      if (side.value != nullptr) return "has " + brief(side.value);
      return has_place ? "drops " + brief(row.sides.at(1 - at).value) : "";
    case Compared::Form::line:
      return side.value != nullptr
                 ? "has the line: " + printable(shorten(side.value->text(), compared_scalar_width))
                 : "";
    case Compared::Form::order:
      return "in the order " + brief(side.value);
    case Compared::Form::encrypted:
      return has_place ? "loads this encrypted file, which cannot be read" : "";
  }
  return {};
}

std::string describe_source(const Comparison::Side& side, bool colour) {
  std::string why = side.reason.text().empty() ? "" : ", because " + side.reason.text();
  std::string inputs;
  for (const std::string& name : side.made_from) add_listed(inputs, name);
  if (!inputs.empty()) why += ", made from " + inputs;
  return inked(place_of(side.origin), Ink::place, colour) + inked(printable(why), Ink::faint, colour);
}

std::string key_block(const Comparison& comparison, std::span<const Compared> rows, bool colour) {
  std::vector<ComparedLine> lines;
  for (std::size_t side = 0; side < comparison.hosts.size(); ++side) {
    for (const Compared& row : rows) {
      std::string what = describe_side(row, side, comparison.dialect);
      if (!what.empty()) lines.push_back({side, std::move(what), &row.sides.at(side)});
    }
  }
  const std::size_t host_width = column_width(comparison.hosts, printable);
  const std::size_t width = column_width(lines, [](const ComparedLine& line) { return line.what; });
  std::string text = format("\n{}\n", inked(printable(rows.front().key), Ink::bold, colour));
  for (const auto& [side, what, source] : lines) {
    text += format("  {}  ", padded(printable(comparison.hosts.at(side)), host_width));
    const bool has_place = source->origin.source != nullptr;
    text += inked(has_place ? padded(what, width) : what, source->value != nullptr ? Ink::good : Ink::warning,
                  colour);
    text += has_place ? format("  {}\n", describe_source(*source, colour)) : "\n";
  }
  return text;
}

const Node* compared_side_record(Arena& arena, const Comparison::Side& side) {
  Record record(arena);
  side.value != nullptr ? record.value("value", side.value) : record.flag("missing", true);
  record.place(side.origin).text("reason", side.reason.text());
  if (!side.made_from.empty()) record.texts("made_from", side.made_from);
  return record.build();
}

const Node* compared_record(Arena& arena, const Compared& row) {
  constexpr std::array kinds{"value", "item", "line", "order", "encrypted"};
  return Record(arena)
      .text("key", row.key)
      .text("kind", kinds.at(static_cast<std::size_t>(row.form)))
      .record("left", compared_side_record(arena, row.sides[0]))
      .record("right", compared_side_record(arena, row.sides[1]))
      .build();
}

}  // namespace

std::string to_text(const Comparison& comparison, bool colour) {
  std::string blocks;
  std::size_t keys = 0;
  std::size_t encrypted = 0;
  for (auto first = comparison.rows.begin(); first != comparison.rows.end();) {
    const auto end = std::find_if(first, comparison.rows.end(),
                                  [&](const Compared& row) { return row.key != first->key; });
    blocks += key_block(comparison, {first, end}, colour);
    ++(first->form == Compared::Form::encrypted ? encrypted : keys);
    first = end;
  }
  std::string differences = keys > 0 ? counted(keys, "key") : "";
  if (encrypted > 0) add_listed(differences, counted(encrypted, "encrypted layer"), " and ");
  const std::string summary =
      format("{} and {} {}", printable(comparison.hosts[0]), printable(comparison.hosts[1]),
             differences.empty() ? "have the same configuration" : "differ in " + differences);
  return format("{}\n{}", inked(summary, Ink::bold, colour), blocks);
}

Tree to_tree(const Comparison& comparison) {
  const auto arena = std::make_shared<Arena>();
  arena->keep(comparison.arena);
  return {Record(*arena)
              .texts("hosts", {comparison.hosts.begin(), comparison.hosts.end()})
              .list("differences", comparison.rows, compared_record)
              .build(),
          arena};
}

}  // namespace lamina
