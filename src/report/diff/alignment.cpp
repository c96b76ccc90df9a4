#include "report/diff/alignment.hpp"

#include <algorithm>
#include <unordered_set>

namespace lamina {
namespace {

/// Indexes in the old and the new sequence.
using Matches = std::vector<std::pair<std::size_t, std::size_t>>;

constexpr std::size_t most_edits_sought = 512;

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

}  // namespace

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

}  // namespace lamina
