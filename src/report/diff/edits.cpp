#include "report/diff/edits.hpp"

#include <algorithm>
#include <unordered_map>

#include "read/equality.hpp"
#include "report/diff/alignment.hpp"
#include "report/diff/item_pairs.hpp"
#include "value/build.hpp"
#include "value/format.hpp"
#include "value/text.hpp"

namespace lamina {
namespace {

constexpr std::size_t context_lines = 2;
constexpr std::string_view no_final_newline = "(no final newline)";

Symbols item_symbols(const Veiled& list) {
  Symbols symbols;
  for (const Node* item : list.value->items()) symbols.push_back(fingerprint(*item));
  return symbols;
}

/// What a script removes and adds. An item that it does both to has moved.
std::vector<Alignment> item_moves(const Symbols& before, const Symbols& after) {
  const std::vector<Alignment> script = edit_script(before, after);
  std::unordered_map<std::uint64_t, std::size_t> leaving;
  std::unordered_map<std::uint64_t, std::size_t> arriving;
  for (const auto& [form, index] : script) {
    if (form == Edit::Form::removed) ++leaving[before[index]];
    if (form == Edit::Form::added) ++arriving[after[index]];
  }
  const auto take = [](std::size_t& count) { return count > 0 && count-- > 0; };
  std::vector<Alignment> moves;
  for (const auto& [form, index] : script) {
    if (form == Edit::Form::removed && !take(arriving[before[index]])) {
      moves.push_back({form, index});
    } else if (form == Edit::Form::added) {
      moves.push_back({take(leaving[after[index]]) ? Edit::Form::moved : form, index});
    }
  }
  return moves;
}

/// Marks a missing final newline, if the other text has one.
std::vector<std::string_view> lines_to_compare(std::string_view text, std::string_view other) {
  std::vector<std::string_view> lines = lines_of(text);
  if (!text.empty() && !text.ends_with('\n') && other.ends_with('\n')) lines.push_back(no_final_newline);
  return lines;
}

Symbols line_symbols(const std::vector<std::string_view>& lines) {
  Symbols symbols;
  for (const std::string_view line : lines) symbols.push_back(std::hash<std::string_view>()(line));
  return symbols;
}

std::vector<Edit> edit_lines(Arena& arena, const Veiled& before, const Veiled& after) {
  const auto old_shown = lines_to_compare(before.shown->text(), after.shown->text());
  const auto new_shown = lines_to_compare(after.shown->text(), before.shown->text());
  const auto old_lines = lines_to_compare(before.value->text(), after.value->text());
  const auto new_lines = lines_to_compare(after.value->text(), before.value->text());
  const bool in_step = old_lines.size() == old_shown.size() && new_lines.size() == new_shown.size();
  const std::vector<Alignment> script = edit_script(line_symbols(in_step ? old_lines : old_shown),
                                                    line_symbols(in_step ? new_lines : new_shown));

  std::vector<Edit> edits;
  std::size_t next = 0;
  for (std::size_t at = 0; at < script.size(); ++at) {
    if (script[at].form == Edit::Form::context) continue;
    if (at > next + context_lines) {
      if (!edits.empty()) edits.push_back({Edit::Form::gap, nullptr});
      next = at - context_lines;
    }
    for (; next < script.size() && next <= at + context_lines; ++next) {
      const auto& [form, index] = script[next];
      const Shown text = (form == Edit::Form::removed ? before : after).shown;
      const std::string_view line = (form == Edit::Form::removed ? old_shown : new_shown)[index];
      edits.push_back({form, line.data() == no_final_newline.data()
                                 ? Shown::literal<no_final_newline>(arena)
                                 : text.substring(arena, line.data() - text->text().data(), line.size())});
    }
  }
  return edits;
}

/// Walks down two values that differ, and through the items that their lists both have.
class DetailSearch {
 public:
  DetailSearch(Arena& arena, const std::string& key) : arena_(arena) { here_.key = here_.path = key; }

  void compare(const Veiled& before, const Veiled& after) {
    if (before.is_open(Kind::list) && after.is_open(Kind::list)) return compare_items(before, after);
    if (before.is_open(Kind::mapping) && after.is_open(Kind::mapping)) return compare_fields(before, after);
    const bool are_strings = before.is_open(Kind::string) && after.is_open(Kind::string);
    const bool has_lines = are_strings && (before.shows_lines() || after.shows_lines());
    add(before, after, has_lines ? edit_lines(arena_, before, after) : std::vector<Edit>{});
  }

  std::vector<Detail> take() { return std::move(found_); }

 private:
  void add(const Veiled& before, const Veiled& after, std::vector<Edit> edits) {
    Detail& detail = found_.emplace_back(here_);
    detail.old_value = before.shown;
    detail.new_value = after.shown;
    detail.edits = std::move(edits);
  }

  void compare_items(const Veiled& before, const Veiled& after) {
    Symbols old_symbols = item_symbols(before);
    Symbols new_symbols = item_symbols(after);
    std::vector<Alignment> moves = item_moves(old_symbols, new_symbols);
    const ItemPairs items(before, after);
    const std::vector<ItemPairs::Pair> pairs = items.pair_up(moves);
    // With one symbol for both, a pair is aligned like an item that did not change.
    for (const auto [old_index, new_index] : pairs)
      old_symbols[old_index] = new_symbols[new_index] += new_index + 1;
    if (!pairs.empty()) moves = item_moves(old_symbols, new_symbols);

    std::vector<Edit> edits;
    edits.reserve(moves.size());
    for (const auto [form, index] : moves) {
      edits.push_back({form, (form == Edit::Form::removed ? before : after).shown.child(index), index,
                       form == Edit::Form::moved ? items.moved_label(index) : ""});
    }
    if (!edits.empty()) add(before, after, std::move(edits));
    for (const ItemPairs::Pair& pair : pairs) {
      const std::string label = items.label(pair);
      const std::string index = format("[{}]", pair.new_index);
      step_in({{}, pair.old_index}, {{}, pair.new_index}, label.empty() ? index : label, index,
              before.child(pair.old_index), after.child(pair.new_index));
    }
  }

  void compare_fields(const Veiled& before, const Veiled& after) {
    std::unordered_map<std::string_view, std::size_t> old_positions;
    for (std::size_t at = 0; at < before.value->size; ++at)
      old_positions.emplace(before.value->entries()[at].key->text(), at);
    for (std::size_t at = 0; at < after.value->size; ++at) {
      const auto old = old_positions.find(after.value->entries()[at].key->text());
      if (old == old_positions.end()) {
        step_to_field(after, at, {}, after.child(at));
      } else if (!equivalent(*before.value->child(old->second), *after.value->child(at))) {
        const bool was_hidden = before.shown->entries()[old->second].key->text() != old->first;
        step_to_field(was_hidden ? before : after, was_hidden ? old->second : at, before.child(old->second),
                      after.child(at));
      }
    }
    for (std::size_t at = 0; at < before.value->size; ++at) {
      if (after.value->find(*before.value->entries()[at].key) == nullptr)
        step_to_field(before, at, before.child(at), {});
    }
  }

  void step_to_field(const Veiled& mapping, std::size_t at, const Veiled& before, const Veiled& after) {
    const PathStep step{std::string(mapping.value->entries()[at].key->text())};
    // After an index, a key has the spelling that it has anywhere but at the start.
    const KeyPath shown{{{}, 0}, {std::string(mapping.shown->entries()[at].key->text())}};
    const std::string text = to_string(shown).substr(to_string(std::span(shown).first(1)).size());
    step_in(step, step, text, text, before, after);
  }

  void step_in(PathStep old_step, PathStep new_step, std::string_view label, std::string_view path,
               const Veiled& before, const Veiled& after) {
    const std::string key_above = here_.key;
    const std::string path_above = here_.path;
    here_.key = format("{}{}", key_above == "." ? "" : key_above, label);
    here_.path = format("{}{}", path_above == "." ? "" : path_above, path);
    here_.old_way.push_back(std::move(old_step));
    here_.new_way.push_back(std::move(new_step));
    compare(veil_like(before, after), veil_like(after, before));
    here_.old_way.pop_back();
    here_.new_way.pop_back();
    here_.key = key_above;
    here_.path = path_above;
  }

  Arena& arena_;
  Detail here_;
  std::vector<Detail> found_;
};

}  // namespace

void find_edits(Arena& arena, const Veiled& before, const Veiled& after, Change& change) {
  if (!before.is_open(Kind::list) && !before.shows_lines() && !after.shows_lines()) return;
  DetailSearch search(arena, change.key);
  search.compare(before, after);
  change.details = search.take();
  if (change.details.size() != 1 || !change.details.front().new_way.empty()) return;
  change.edits = std::move(change.details.front().edits);
  change.details.clear();
}

}  // namespace lamina
