#include "frontends/hiera/pattern_list.hpp"

#include <algorithm>
#include <numeric>

namespace lamina::hiera {

PatternList::PatternList(std::vector<Pattern> patterns) : patterns_(std::move(patterns)) {
  for (std::size_t position = 0; position < patterns_.size(); ++position) {
    by_start_.emplace(patterns_[position].start(), position);
    longest_start_ = std::max(longest_start_, patterns_[position].start().size());
  }
}

std::size_t PatternList::first_match(std::string_view key, std::span<const Node* const> written) const {
  return first_matches_.get(key, [&] {
    for (const std::size_t position : candidates(key)) {
      if (patterns_[position].matches(key, written[position]->origin)) return position;
    }
    return patterns_.size();
  });
}

std::vector<std::size_t> PatternList::candidates(std::string_view key) const {
  std::vector<std::size_t> positions;
  // Ruby's `^` matches at the start of any line.
  if (key.find('\n') != std::string_view::npos) {
    positions.resize(patterns_.size());
    std::iota(positions.begin(), positions.end(), 0);
    return positions;
  }
  for (std::size_t length = 0; length <= std::min(key.size(), longest_start_); ++length) {
    const auto [first, last] = by_start_.equal_range(key.substr(0, length));
    for (auto found = first; found != last; ++found) positions.push_back(found->second);
  }
  std::ranges::sort(positions);
  return positions;
}

}  // namespace lamina::hiera
