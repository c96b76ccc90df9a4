#pragma once

#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "frontends/hiera/pattern.hpp"
#include "value/memo.hpp"
#include "value/node.hpp"

namespace lamina::hiera {

/// The patterns of some `lookup_options`, in order. Hosts have much the same keys, so each key is matched
/// only once, and only against the patterns that start as it does. Any thread may use it.
class PatternList {
 public:
  explicit PatternList(std::vector<Pattern> patterns);

  /// The position of the first pattern that matches, or their number. `written` has each one's place.
  [[nodiscard]] std::size_t first_match(std::string_view key, std::span<const Node* const> written) const;

 private:
  [[nodiscard]] std::vector<std::size_t> candidates(std::string_view key) const;

  std::vector<Pattern> patterns_;
  std::multimap<std::string_view, std::size_t> by_start_;
  std::size_t longest_start_ = 0;
  mutable Memo<std::size_t> first_matches_;
};

}  // namespace lamina::hiera
