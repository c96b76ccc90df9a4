#include "frontends/hiera/pattern_list.hpp"

#include <algorithm>

namespace lamina::hiera {
namespace {

/// A longer run is known by its end, so that a key has few parts to look up.
constexpr std::size_t longest_indexed_run = 24;

std::string_view indexed_part(std::string_view run) {
  return run.substr(run.size() - std::min(run.size(), longest_indexed_run));
}

}  // namespace

PatternList::PatternList(std::vector<Pattern> patterns) : patterns_(std::move(patterns)) {
  std::unordered_map<std::string_view, std::size_t> uses;
  const auto for_each_part = [](const Pattern& pattern, const auto& visit) {
    for (const std::string_view run : pattern.plain_runs()) {
      visit(indexed_part(run));
      if (run.size() > longest_indexed_run) visit(run.substr(0, longest_indexed_run));
    }
  };
  for (const Pattern& pattern : patterns_)
    for_each_part(pattern, [&](std::string_view part) { ++uses[part]; });
  for (std::size_t position = 0; position < patterns_.size(); ++position) {
    std::string_view rarest;
    for_each_part(patterns_[position], [&](std::string_view part) {
      if (rarest.empty() || std::pair(uses[part], rarest.size()) < std::pair(uses[rarest], part.size()))
        rarest = part;
    });
    by_run_[rarest].push_back(position);
    run_lengths_.insert(rarest.size());
  }
}

std::size_t PatternList::first_match(std::string_view key, std::span<const Node* const> written,
                                     Budget& budget) const {
  const auto [first, tried] = first_matches_.get(key, [&] {
    const std::vector<std::size_t> positions = candidates(key);
    const auto found = std::ranges::find_if(
        positions, [&](std::size_t at) { return patterns_[at].matches(key, written[at]->origin); });
    return std::pair(found != positions.end() ? *found : patterns_.size(), positions.size());
  });
  budget.try_patterns(tried, written.front()->origin);
  return first;
}

std::vector<std::size_t> PatternList::candidates(std::string_view key) const {
  std::set<const std::vector<std::size_t>*> lists;
  for (const std::size_t length : run_lengths_) {
    for (std::size_t start = 0; start + length <= (length == 0 ? 0 : key.size()); ++start) {
      if (const auto found = by_run_.find(key.substr(start, length)); found != by_run_.end())
        lists.insert(&found->second);
    }
  }
  std::vector<std::size_t> positions;
  for (const auto* list : lists) positions.insert(positions.end(), list->begin(), list->end());
  if (lists.size() > 1) std::ranges::sort(positions);
  return positions;
}

}  // namespace lamina::hiera
