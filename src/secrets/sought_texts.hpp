#pragma once

#include <set>

#include "secrets/guess.hpp"

namespace lamina {

/// Secrets to look for inside other strings, where only their text tells a copy.
class SoughtTexts {
 public:
  /// A short one is passed over, since it would be found by chance.
  void add(std::string_view secret);
  [[nodiscard]] std::vector<TextSpan> find_in(std::string_view text) const;

 private:
  /// The size of the longest secret that starts the text, or 0.
  [[nodiscard]] std::size_t secret_at(std::string_view text) const;

  std::set<std::string, std::less<>> secrets_;
};

}  // namespace lamina
