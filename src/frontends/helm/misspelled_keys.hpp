#pragma once

#include <map>
#include <mutex>
#include <unordered_set>

#include "frontends/helm/release.hpp"

namespace lamina::helm {

inline constexpr std::string_view misspelled_key_rule = "misspelt-key";

/// Finds keys that resemble one of a chart's, and that the chart never mentions, and others that miss their
/// aim. Any thread may use it.
class MisspelledKeys {
 public:
  void add(const Selection& selection);
  /// Those for which no release's chart has a use.
  [[nodiscard]] std::vector<Diagnostic> findings() const;

 private:
  using Words = std::unordered_set<std::string>;

  void visit(const Release& release, const Node& mapping, const Node& defaults, const Part& owner,
             KeyPath& path);
  const Words& words_of(const Chart& chart);

  mutable std::mutex mutex_;
  std::map<const Chart*, Words> words_;
  /// By place, or by key for an option. Nothing for a key that some chart knows.
  std::map<std::tuple<std::string, std::uint32_t, std::uint32_t, std::string>, std::optional<Diagnostic>>
      verdicts_;
};

}  // namespace lamina::helm
