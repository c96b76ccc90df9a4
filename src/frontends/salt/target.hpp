#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "value/failure.hpp"
#include "value/node.hpp"

namespace lamina::salt {

/// One target of a top file, of any kind. Any thread may use it.
class Target {
 public:
  /// `matcher` is as in `match: grain`. `nodegroups` is null if they are not known. A target that Salt cannot
  /// parse matches nothing, and gives a warning.
  Target(std::string_view text, std::string_view matcher, const Origin& origin, const Node* nodegroups,
         Warnings& warnings);

  /// Fails if the answer depends on what files cannot tell, such as the pillar.
  [[nodiscard]] bool matches(const Node& grains) const;
  /// The same for a host of which only some grains are known. Gives why it cannot be told, or null.
  [[nodiscard]] const Diagnostic* doubt_with_only(const Node& grains) const;
  /// Whether it picks hosts by a pattern or a grain.
  [[nodiscard]] bool is_open() const { return is_open_; }

  /// The ids that it names outright.
  [[nodiscard]] const std::vector<std::string>& ids() const { return ids_; }
  /// For each of its globs, a made-up id that fits.
  [[nodiscard]] const std::vector<std::string>& sample_ids() const { return sample_ids_; }
  /// The top-level grains that it asks for.
  [[nodiscard]] const std::vector<std::string>& grains() const { return grains_; }

 private:
  struct Answer {
    bool is_yes = false;
    const Diagnostic* doubt = nullptr;  ///< why it cannot be told
  };
  struct Minion {
    const Node& grains;
    bool may_have_more = false;
  };
  using Test = std::function<Answer(const Minion& minion)>;
  class Parser;

  Test test_;
  std::vector<std::string> ids_;
  std::vector<std::string> sample_ids_;
  std::vector<std::string> grains_;
  bool is_open_ = false;
};

/// Holds `*`, `?` or `[`.
bool has_wildcard(std::string_view text);

}  // namespace lamina::salt
