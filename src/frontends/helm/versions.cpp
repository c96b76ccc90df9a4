#include "frontends/helm/versions.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <optional>
#include <tuple>

#include "value/text.hpp"

namespace lamina::helm {
namespace {

struct Version {
  std::array<std::uint64_t, 3> numbers{};
  std::size_t given = 0;  ///< the numbers before a wildcard or the end
  std::string_view prerelease;
};

std::optional<Version> parse_version(std::string_view text) {
  Version version;
  text = text.substr(0, text.find('+'));
  if (text.starts_with('v')) text.remove_prefix(1);
  if (const std::size_t dash = text.find('-'); dash != std::string_view::npos) {
    version.prerelease = text.substr(dash + 1);
    text = text.substr(0, dash);
  }
  for (const std::string_view part : split(text, '.')) {
    if (part == "x" || part == "X" || part == "*") break;
    if (version.given == version.numbers.size()) return std::nullopt;
    const char* const first = part.data();
    const auto [end, error] = std::from_chars(first, first + part.size(), version.numbers[version.given++]);
    if (error != std::errc{} || end != first + part.size()) return std::nullopt;
  }
  return version;
}

/// A release follows its prereleases, in which a word follows any number.
auto rank(const Version& version) {
  std::vector<std::tuple<bool, std::size_t, std::string_view>> parts;
  for (const std::string_view part : split(version.prerelease, '.')) {
    const bool is_word = part.find_first_not_of("0123456789") != std::string_view::npos;
    parts.emplace_back(is_word, is_word ? 0 : part.size(), part);
  }
  return std::tuple(version.numbers, version.prerelease.empty(), parts);
}

bool holds(const Version& version, std::string_view sign, const Version& bound) {
  const auto shares = [&](std::size_t count) {
    return std::equal(bound.numbers.begin(), bound.numbers.begin() + count, version.numbers.begin());
  };
  const bool is_below = rank(version) < rank(bound);
  const bool is_above = rank(bound) < rank(version) && (bound.given == 3 || !shares(bound.given));
  if (sign.empty() || sign == "=") return !is_below && !is_above;
  if (sign == "!=") return is_below || is_above;
  if (sign == "<") return is_below;
  if (sign == ">") return is_above;
  if (sign == "<=" || sign == "=<") return !is_above;
  if (sign == ">=" || sign == "=>") return !is_below;
  const std::size_t zeros = bound.numbers[0] > 0   ? 0
                            : bound.numbers[1] > 0 ? 1
                            : bound.numbers[2] > 0 ? 2
                                                   : 3;
  if (sign == "^") return !is_below && shares(std::min(bound.given, zeros + 1));
  const bool is_any = bound.given == 3 && zeros == 3;
  return (sign == "~" || sign == "~>") && !is_below &&
         (is_any || shares(std::min<std::size_t>(bound.given, 2)));
}

/// Nothing if the comparisons are not valid.
std::optional<bool> meets_all(const Version& version, std::string_view text) {
  std::vector<std::pair<std::string_view, Version>> comparisons;
  const auto take_until = [&](std::size_t end) {
    const std::string_view taken = text.substr(0, end);
    text = trimmed(text.substr(taken.size()), " ,");
    return taken;
  };
  for (text = trimmed(text); !text.empty();) {
    std::string_view sign = take_until(text.find_first_not_of("=!<>~^"));
    if (text.starts_with("- ") && !comparisons.empty()) {
      take_until(1);
      comparisons.back().first = ">=";
      sign = "<=";
    }
    const std::optional<Version> bound = parse_version(take_until(text.find_first_of(" ,")));
    if (!bound) return std::nullopt;
    comparisons.emplace_back(sign, *bound);
  }
  if (comparisons.empty()) return std::nullopt;
  const auto names_prerelease = [](const auto& one) { return !one.second.prerelease.empty(); };
  if (!version.prerelease.empty() && std::ranges::none_of(comparisons, names_prerelease)) return false;
  return std::ranges::all_of(comparisons, [&](auto& one) { return holds(version, one.first, one.second); });
}

}  // namespace

bool meets_range(std::string_view version, std::string_view range) {
  const std::optional<Version> parsed = parse_version(version);
  if (!parsed) return false;
  bool meets_any = false;
  const std::string alternatives = replaced(range, "||", "\n");
  for (const std::string_view alternative : split(alternatives, '\n')) {
    const std::optional<bool> meets = meets_all(*parsed, alternative);
    if (!meets) return false;
    meets_any = meets_any || *meets;
  }
  return meets_any;
}

}  // namespace lamina::helm
