#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "frontends/hiera/environment.hpp"

namespace lamina::hiera {

inline constexpr std::string_view options_name = "lookup_options";

/// One hierarchy's `lookup_options`, merged across its levels: a key's rule is the one of its name, else the
/// first whose pattern matches.
class LookupOptions {
 public:
  /// `written` may be null. `module` is empty for the environment's options. Fails for what Puppet refuses.
  ///
  /// Puppet merges a module's options with those `above` it. They are only linked here, since a copy for
  /// each module would be quadratic.
  LookupOptions(const Environment& environment, Budget& budget, const Node* written, std::string_view module,
                const LookupOptions* above = nullptr);

  /// One option of a key, or null.
  [[nodiscard]] const Node* find(const Node& key, std::string_view name) const;

 private:
  [[nodiscard]] const Node* rule_named(const Node& name) const;
  [[nodiscard]] const Node* rule_matching(const Node& key) const;

  Budget& budget_;
  const Node* written_ = nullptr;
  const Node* non_data_ = nullptr;  ///< what in it keeps it from being merged
  const LookupOptions* above_ = nullptr;
  std::vector<const Node*> pattern_keys_;
  std::shared_ptr<const PatternList> patterns_;  ///< of those keys; null if there are none
};

}  // namespace lamina::hiera
