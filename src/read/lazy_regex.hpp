#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>

#include "read/regex.hpp"

namespace lamina {

/// One of lamina's own regular expressions, over bytes. It is compiled when it is first needed, which for
/// most is never, and to machine code once it has been used often.
class LazyRegex {
 public:
  using Groups = std::vector<std::string_view>;

  explicit LazyRegex(std::function<std::string()> source) : source_(std::move(source)) {}

  [[nodiscard]] bool matches(std::string_view text) const { return regex_for(text).matches(text, {}); }
  /// As Regex::search.
  bool search(std::string_view text, std::size_t from, Groups& groups) const {
    return regex_for(text).search(text, from, groups);
  }
  /// The last group that took part in each match, or the whole match if none did.
  [[nodiscard]] Groups find_all(std::string_view text, std::size_t from = 0) const;

 private:
  struct Compiled {
    std::once_flag once;
    std::optional<Regex> regex;
  };

  [[nodiscard]] const Regex& regex_for(std::string_view text) const;

  std::function<std::string()> source_;
  mutable Compiled interpreted_;
  mutable Compiled machine_code_;
  mutable std::atomic<unsigned> uses_ = 0;
};

}  // namespace lamina
