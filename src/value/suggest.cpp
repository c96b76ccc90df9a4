#include "value/suggest.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <vector>

#include "value/format.hpp"

namespace lamina {
namespace {

constexpr std::size_t longest_suggestion = 200;

bool same_letter(char a, char b) {
  return std::tolower(static_cast<unsigned char>(a)) == std::tolower(static_cast<unsigned char>(b));
}

// Swapping two neighbours is one edit, and case is none.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> before(b.size() + 1);
  std::vector<std::size_t> above(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    before.swap(above);
    above.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] =
          std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (same_letter(a[i - 1], b[j - 1]) ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = std::min(row[j], before[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::string did_you_mean(std::string_view typed, std::span<const std::string_view> candidates) {
  if (typed.size() > longest_suggestion) return {};
  std::size_t too_far = std::clamp<std::size_t>((typed.size() + 1) / 3, 1, 3) + 1;
  std::string hint;
  for (const std::string_view candidate : candidates) {
    if (candidate.size() >= typed.size() + too_far || typed.size() >= candidate.size() + too_far) continue;
    const std::size_t distance = edit_distance(typed, candidate);
    if (distance < too_far && distance < typed.size()) {
      too_far = distance;
      hint = format("did you mean `{}`?", candidate);
    }
  }
  return hint;
}

std::string hint_among(std::string_view typed, std::span<const std::string_view> choices) {
  if (std::string near = did_you_mean(typed, choices); !near.empty()) return near;
  std::string all;
  for (const std::string_view choice : choices) add_listed(all, choice);
  return "expected one of: " + all;
}

}  // namespace lamina
