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

  /// The ids that it names outright.
  [[nodiscard]] const std::vector<std::string>& ids() const { return ids_; }
  /// The top-level grains that it asks for.
  [[nodiscard]] const std::vector<std::string>& grains() const { return grains_; }

 private:
  struct Answer {
    bool is_yes = false;
    const Diagnostic* doubt = nullptr;  ///< why it cannot be told
  };
  using Test = std::function<Answer(const Node& grains)>;
  class Parser;

  Test test_;
  std::vector<std::string> ids_;
  std::vector<std::string> grains_;
};

/// Holds `*`, `?` or `[`.
bool has_wildcard(std::string_view text);

}  // namespace lamina::salt
