#include "report/comparison.hpp"

#include <algorithm>

#include "fleet/project_search.hpp"
#include "read/equality.hpp"
#include "read/paths.hpp"
#include "report/diff/edits.hpp"
#include "report/diff/two_results.hpp"
#include "report/explain.hpp"
#include "value/cancel.hpp"

namespace lamina {
namespace {

using Row = Comparison::Row;
using Event = Explanation::Event;

bool lists_item(const Event& event, const Node& item) {
  return event.value != nullptr && event.value->is_list() &&
         std::ranges::any_of(event.value->items(), [&](const Node* own) { return equivalent(*own, item); });
}

/// The last step in the value's own file, or else the last that counts, which included or copied it.
Reason reason_for(const Explanation& explanation, const Origin& origin) {
  Reason reason;
  bool is_own = false;
  for (const Event& event : explanation.history) {
    const bool is_in_file = event.origin.source == origin.source && event.origin.line <= origin.line;
    if (is_in_file || (!is_own && event.outcome != Explanation::Outcome::idle)) reason = event.reason;
    is_own |= is_in_file;
  }
  return reason;
}

Comparison::Side side_with(const Explanation& explanation, Shown shown, const Node& value) {
  Comparison::Side side{shown, value.origin, reason_for(explanation, value.origin)};
  if (!value.is_computed()) return side;
  for (const Explanation::Ingredient& part : explanation.made_from) {
    if (part.depth == 0) side.made_from.push_back(part.name);
  }
  return side;
}

Comparison::Side side_without_key(const Explanation& explanation) {
  const auto& history = explanation.history;
  const auto acts = [](const Event& event) { return event.outcome != Explanation::Outcome::idle; };
  const auto last = std::find_if(history.rbegin(), history.rend(), acts);
  return last != history.rend() ? Comparison::Side{nullptr, last->origin, last->reason} : Comparison::Side{};
}

/// With the step that omitted the item or replaced its list, if the host ever had it.
Comparison::Side side_without_item(const Explanation& explanation, const Node& item) {
  const Event* taker = nullptr;
  bool is_there = false;
  for (const Event& event : explanation.history) {
    const bool omits = event.action == Action::omit;
    const bool starts_afresh = event.action == Action::set || event.action == Action::remove;
    if (!omits && lists_item(event, item)) {
      is_there = true;
    } else if (is_there && (omits || starts_afresh)) {
      taker = &event;
      is_there = omits && !lists_item(event, item);
    }
  }
  return taker != nullptr ? Comparison::Side{nullptr, taker->origin, taker->reason} : Comparison::Side{};
}

/// Adds the rows of one key that differs.
class KeyComparer {
 public:
  KeyComparer(const TwoResults& results, const KeyPath& key, Comparison& comparison)
      : rows_(comparison.rows) {
    for (const auto& [fleet, host, selection, result] : results.sides) {
      why_.push_back(explain(*fleet, host, selection, result, key, *results.secrets));
      comparison.arena->keep(why_.back().arena);
    }
  }

  /// `values` are the true ones, which know their places.
  void add(const Delta& delta, std::array<const Node*, 2> values, bool is_whole) {
    const std::array shown{delta.old_value, delta.new_value};
    Row row{delta.key};
    for (std::size_t at = 0; at < values.size(); ++at) {
      if (values.at(at) != nullptr) {
        row.sides.at(at) = side_with(why_[at], shown.at(at), *values.at(at));
      } else if (is_whole) {
        row.sides.at(at) = side_without_key(why_[at]);
      }
    }
    for (const Edit& edit : delta.edits) {
      if (edit.form != Edit::Form::removed && edit.form != Edit::Form::added) continue;
      const std::size_t own = edit.form == Edit::Form::added ? 1 : 0;
      Row& part = rows_.emplace_back(Row{delta.key, delta.edits_items() ? Row::Form::item : Row::Form::line});
      const Node& located = delta.edits_items() ? *values.at(own)->child(edit.index) : *values.at(own);
      part.sides.at(own) = side_with(why_[own], edit.value, located);
      if (is_whole && delta.edits_items())
        part.sides.at(1 - own) = side_without_item(why_[1 - own], *edit.value);
    }
    const bool has_moves =
        std::ranges::find(delta.edits, Edit::Form::moved, &Edit::form) != delta.edits.end();
    if (has_moves) row.form = Row::Form::order;
    if (has_moves || delta.edits.empty()) rows_.push_back(std::move(row));
  }

 private:
  std::vector<Row>& rows_;
  std::vector<Explanation> why_;
};

void add_unreadable_rows(const TwoResults& results, Comparison& comparison) {
  for (std::size_t at = 0; at < results.sides.size(); ++at) {
    const auto& others = results.sides.at(1 - at).selection.unreadable;
    const TwoResults::Side& side = results.sides.at(at);
    const ReasonRedactor reasons(side.host, side.selection, *results.secrets);
    for (const Selection::Unreadable& file : side.selection.unreadable) {
      if (std::ranges::any_of(others, [&](auto& other) { return other.source->name == file.source->name; }))
        continue;
      comparison.arena->keep(file.source);
      Row& row = comparison.rows.emplace_back(Row{file.source->name, Row::Form::encrypted});
      row.sides.at(at) = {nullptr, {file.source.get()}, reasons.redact(file.reason)};
    }
  }
}

/// A front end's files may be hosts, as borgmatic's jobs are.
bool names_file(const Inputs& inputs, const std::string& host) {
  return inputs.front_end && !inputs.project && find_front_end(inputs, *inputs.front_end).takes_files &&
         files_of(inputs)->kind(join_path(directory_of(inputs), host)) == FileKind::file;
}

}  // namespace

Comparison compare_hosts(const Inputs& inputs, const std::array<std::string, 2>& hosts, bool show_secrets) {
  std::array sides{inputs, inputs};
  const bool are_files = names_file(inputs, hosts[0]) || names_file(inputs, hosts[1]);
  for (std::size_t at = 0; at < sides.size(); ++at) {
    if (are_files) {
      sides.at(at).files = {{hosts.at(at)}};
    } else {
      sides.at(at).host = hosts.at(at);
    }
  }
  const TwoResults results(std::move(sides), show_secrets);
  Comparison comparison{.hosts = hosts,
                        .dialect = results.sides[0].fleet->model().dialect(),
                        .errors = results.errors,
                        .warnings = results.warnings};
  if (!results.errors.empty()) return comparison;

  struct Found {
    KeyPath path;
    std::string key;
    Veiled left;
    Veiled right;
  };
  std::vector<Found> found;
  results.visit_differences(
      *comparison.arena, [&](const KeyPath& path, std::string key, const Veiled& left, const Veiled& right) {
        found.push_back({path, std::move(key), left, right});
      });
  std::ranges::sort(found, {}, &Found::key);
  for (const auto& [path, key, left, right] : found) {
    stop_if_cancelled();
    Change change{{key, left.shown, right.shown}};
    find_edits(*comparison.arena, left, right, change);
    KeyComparer comparer(results, path, comparison);
    if (change.details.empty()) comparer.add(change, {left.value, right.value}, true);
    for (const Detail& detail : change.details) {
      comparer.add(detail, {find_path(*left.value, detail.old_way), find_path(*right.value, detail.new_way)},
                   detail.new_way.empty());
    }
  }
  add_unreadable_rows(results, comparison);
  return comparison;
}

}  // namespace lamina
