#pragma once

#include <string>
#include <string_view>
#include <unordered_set>

#include "frontends/hiera/pattern.hpp"
#include "frontends/hiera/ruby.hpp"

namespace lamina::hiera {

/// A `knockout_prefix`, and what the deep_merge gem does with it: `--a` removes `a` from the list below, and
/// `--` alone removes all.
class Knockout {
 public:
  /// Ruby puts the prefix in a regular expression as it is, which gives `pattern`.
  Knockout(const Node& prefix, Pattern pattern) : prefix_(&prefix), pattern_(std::move(pattern)) {}

  [[nodiscard]] const Node& prefix() const { return *prefix_; }
  /// Whether it is a string that starts with the prefix.
  [[nodiscard]] bool marks(const Node& node) const;
  /// The same, unless the pattern matches only empty text.
  [[nodiscard]] bool has_target(const Node& node) const;
  [[nodiscard]] bool is_among(const Items& items) const;

  /// Whether a knockout takes anything from lists that hold these strings, and maybe other items.
  [[nodiscard]] bool hits(const Node& knockout, const std::unordered_set<std::string_view>& strings,
                          bool has_items) const;

  /// Takes the knockouts from `higher`, and their targets from `lower`.
  void apply(Items& higher, Items& lower) const;
  /// For a list that is merged with the very same object. The gem then deletes from the list that Ruby's
  /// `delete_if` is compacting, so items shift under it, and some are lost or passed over.
  void apply_in_place(Items& items) const;

 private:
  [[nodiscard]] std::string target(const Node& string) const;
  [[nodiscard]] bool is_bare(const Node& node) const;

  const Node* prefix_;
  Pattern pattern_;
};

}  // namespace lamina::hiera
