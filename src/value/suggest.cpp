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

bool is_digit_byte(char c) { return c >= '0' && c <= '9'; }

/// Runs of letters and runs of digits, less what separates them.
std::vector<std::string_view> words_in_name(std::string_view name) {
  std::vector<std::string_view> words;
  for (std::size_t at = 0; at < name.size();) {
    const auto is_separator = [](char c) { return c == '-' || c == '_' || c == '.' || c == ' '; };
    const std::size_t start = at++;
    if (is_separator(name[start])) continue;
    while (at < name.size() && !is_separator(name[at]) &&
           is_digit_byte(name[at]) == is_digit_byte(name[start]))
      ++at;
    words.push_back(name.substr(start, at - start));
  }
  return words;
}

bool is_slip_in_word(std::string_view typed, std::string_view meant) {
  if (is_digit_byte(typed.front()) || is_digit_byte(meant.front())) return false;
  const std::size_t longer = std::max(typed.size(), meant.size());
  const std::size_t distance = edit_distance(typed, meant);
  if (typed.size() != meant.size()) {
    for (const std::string_view protocol : {"http", "ftp", "ldap", "imap", "smtp", "amqp", "mqtt"}) {
      if (typed == protocol || meant == protocol) return false;  // beside `https` or `sftp`
    }
    const bool adds_prefix = typed.ends_with(meant) || meant.ends_with(typed);  // `unstable`, `nonprod`
    return distance == 1 ? longer >= 4 : distance == 2 && longer >= 8 && !adds_prefix;
  }
  if (distance != 1) return false;
  if (std::is_permutation(typed.begin(), typed.end(), meant.begin())) return longer >= 3;
  // Short words are often one letter apart, and a last letter often counts: `sitea`, `siteb`.
  return longer >= 5 && (typed.back() == meant.back() || std::max(typed.back(), meant.back()) > 'f');
}

}  // namespace

bool is_likely_slip(std::string_view typed, std::string_view meant) {
  if (typed == meant || std::max(typed.size(), meant.size()) > longest_suggestion) return false;
  const std::vector<std::string_view> ours = words_in_name(typed);
  const std::vector<std::string_view> theirs = words_in_name(meant);
  if (ours == theirs) return !ours.empty();
  if (ours.size() != theirs.size()) {
    const auto joined = [](const std::vector<std::string_view>& words) {
      std::string all;
      for (const std::string_view word : words) all += word;
      return all;
    };
    return std::none_of(typed.begin(), typed.end(), is_digit_byte) && joined(ours) == joined(theirs);
  }
  const auto [one, other] = std::mismatch(ours.begin(), ours.end(), theirs.begin());
  return std::equal(one + 1, ours.end(), other + 1) && is_slip_in_word(*one, *other);
}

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
