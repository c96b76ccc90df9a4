#pragma once

#include <set>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "frontends/hiera/budget.hpp"
#include "frontends/hiera/pattern.hpp"
#include "value/memo.hpp"
#include "value/node.hpp"

namespace lamina::hiera {

/// The patterns of some `lookup_options`, in order. Hosts have much the same keys, so each key is matched
/// only once, and only against the patterns whose rarest plain text it holds. Any thread may use it.
class PatternList {
 public:
  explicit PatternList(std::vector<Pattern> patterns);

  /// The position of the first pattern that matches, or their number. `written` has each one's place.
  [[nodiscard]] std::size_t first_match(std::string_view key, std::span<const Node* const> written,
                                        Budget& budget) const;

 private:
  [[nodiscard]] std::vector<std::size_t> candidates(std::string_view key) const;

  std::vector<Pattern> patterns_;
  std::unordered_map<std::string_view, std::vector<std::size_t>> by_run_;
  std::set<std::size_t> run_lengths_;
  /// With how many were tried, so that a host's budget does not depend on the hosts before it.
  mutable Memo<std::pair<std::size_t, std::size_t>> first_matches_;
};

}  // namespace lamina::hiera
