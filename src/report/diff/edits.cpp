#include "report/diff/edits.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "read/equality.hpp"
#include "value/build.hpp"

namespace lamina {
namespace {

using Symbols = std::vector<std::uint64_t>;
/// Indexes in the old and the new sequence.
using Matches = std::vector<std::pair<std::size_t, std::size_t>>;

constexpr std::size_t most_edits_sought = 512;
constexpr std::size_t context_lines = 2;

/// A longest common subsequence by Myers's greedy search, or none if that needs too many edits.
Matches common_subsequence(const Symbols& left, const Symbols& right) {
  // reach[d][r]: how much of `left` is covered by d edits, of which r are removals.
  std::vector<std::vector<std::size_t>> reach;
  const auto adds = [&](std::size_t d, std::size_t r) {
    return r == 0 || (r != d && reach[d - 1][r - 1] < reach[d - 1][r]);
  };
  const auto start = [&](std::size_t d, std::size_t r) -> std::size_t {
    if (d == 0) return 0;
    return adds(d, r) ? reach[d - 1][r] : reach[d - 1][r - 1] + 1;
  };
  const auto trace_back = [&](std::size_t d, std::size_t r) {
    Matches matches;
    for (;; --d) {
      for (std::size_t x = reach[d][r]; x > start(d, r); --x) matches.emplace_back(x - 1, x - 1 + d - 2 * r);
      if (d == 0) break;
      if (!adds(d, r)) --r;
    }
    std::reverse(matches.begin(), matches.end());
    return matches;
  };
  for (std::size_t d = 0; d <= most_edits_sought; ++d) {
    reach.emplace_back();
    for (std::size_t r = 0; r <= d; ++r) {
      std::size_t x = start(d, r);
      std::size_t y = x + d - 2 * r;
      for (; x < left.size() && y < right.size() && left[x] == right[y]; ++y) ++x;
      reach[d].push_back(x);
      if (x >= left.size() && y >= right.size()) return trace_back(d, r);
    }
  }
  return {};
}

/// What stays in place, ending with the two sizes.
Matches align_symbols(const Symbols& before, const Symbols& after) {
  // What only one side has cannot match, so it need not use up the search.
  const auto also_in = [](const Symbols& own, const Symbols& other) {
    const std::unordered_set<std::uint64_t> known(other.begin(), other.end());
    std::pair<Symbols, std::vector<std::size_t>> kept;
    for (std::size_t index = 0; index < own.size(); ++index) {
      if (!known.contains(own[index])) continue;
      kept.first.push_back(own[index]);
      kept.second.push_back(index);
    }
    return kept;
  };
  const auto [left, left_indexes] = also_in(before, after);
  const auto [right, right_indexes] = also_in(after, before);
  Matches matches = common_subsequence(left, right);
  for (auto& [x, y] : matches) {
    x = left_indexes[x];
    y = right_indexes[y];
  }
  matches.emplace_back(before.size(), after.size());
  return matches;
}

struct Alignment {
  Edit::Form form;
  std::size_t index;  ///< in the old sequence if removed, else in the new one
};

std::vector<Alignment> edit_script(const Symbols& before, const Symbols& after) {
  std::vector<Alignment> script;
  std::size_t x = 0;
  std::size_t y = 0;
  for (const auto& [next_x, next_y] : align_symbols(before, after)) {
    while (x < next_x) script.push_back({Edit::Form::removed, x++});
    while (y < next_y) script.push_back({Edit::Form::added, y++});
    if (y < after.size()) script.push_back({Edit::Form::context, y++});
    ++x;
  }
  return script;
}

Symbols item_symbols(const Veiled& list) {
  Symbols symbols;
  for (const Node* item : list.value->items()) symbols.push_back(fingerprint(*item));
  return symbols;
}

std::vector<Edit> edit_items(const Veiled& before, const Veiled& after) {
  const Symbols old_symbols = item_symbols(before);
  const Symbols new_symbols = item_symbols(after);
  const std::vector<Alignment> script = edit_script(old_symbols, new_symbols);
  std::unordered_map<std::uint64_t, std::size_t> leaving;
  std::unordered_map<std::uint64_t, std::size_t> arriving;
  for (const auto& [form, index] : script) {
    if (form == Edit::Form::removed) ++leaving[old_symbols[index]];
    if (form == Edit::Form::added) ++arriving[new_symbols[index]];
  }
  const auto take = [](std::size_t& count) { return count > 0 && count-- > 0; };
  std::vector<Edit> edits;
  for (const auto& [form, index] : script) {
    if (form == Edit::Form::removed && !take(arriving[old_symbols[index]])) {
      edits.push_back({form, before.shown->items()[index]});
    } else if (form == Edit::Form::added) {
      edits.push_back(
          {take(leaving[new_symbols[index]]) ? Edit::Form::moved : form, after.shown->items()[index]});
    }
  }
  return edits;
}

/// Marks a missing final newline, if the other text has one.
std::vector<std::string_view> lines_to_compare(std::string_view text, std::string_view other) {
  std::vector<std::string_view> lines;
  for (std::string_view rest = text; !rest.empty();) {
    lines.push_back(rest.substr(0, rest.find('\n')));
    rest.remove_prefix(std::min(rest.size(), lines.back().size() + 1));
  }
  if (!text.empty() && !text.ends_with('\n') && other.ends_with('\n'))
    lines.emplace_back("(no final newline)");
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
      edits.push_back(
          {form, make_string(arena, (form == Edit::Form::removed ? old_shown : new_shown)[index])});
    }
  }
  return edits;
}

}  // namespace

std::vector<Edit> find_edits(Arena& arena, const Veiled& before, const Veiled& after) {
  if (before.value == nullptr || after.value == nullptr) return {};
  const auto shows_items = [](const Veiled& side) {
    return side.value->is_list() && side.shown->is_list() && side.value->size == side.shown->size;
  };
  if (shows_items(before) && shows_items(after)) return edit_items(before, after);

  const auto has_lines = [](const Veiled& side) {
    return side.shown->text().find('\n') != std::string::npos;
  };
  const bool strings = before.value->kind == Kind::string && after.value->kind == Kind::string;
  if (strings && (has_lines(before) || has_lines(after))) return edit_lines(arena, before, after);
  return {};
}

}  // namespace lamina
