#pragma once

#include <atomic>
#include <mutex>
#include <optional>
#include <span>

#include "read/regex.hpp"
#include "secrets/guess.hpp"

namespace lamina::secret_rules {

/// A regular expression in which `<WORD>` stands for a row of the table of words, and white space only lays
/// it out: a space is `[ ]`. It is compiled when it is first needed, which for most is never.
class Pattern {
 public:
  Pattern(const char* source = nullptr) : source_(source) {}  // NOLINT(google-explicit-constructor)

  /// As Regex::search.
  bool search(std::string_view text, std::size_t from, std::vector<std::string_view>& groups) const {
    return regex_for(text).search(text, from, groups);
  }
  /// No pattern matches all.
  [[nodiscard]] bool matches(std::string_view text) const {
    return source_ == nullptr || regex_for(text).matches(text, {});
  }

 private:
  struct Compiled {
    std::once_flag once;
    std::optional<Regex> regex;
  };

  [[nodiscard]] const Regex& regex_for(std::string_view text) const;

  const char* source_;
  mutable Compiled interpreted_;
  mutable Compiled machine_code_;  ///< once it has been used often
  mutable std::atomic<unsigned> uses_ = 0;
};

/// Names are matched in lower case, without digits, and with `_` between their words.
struct NameRule {
  Secrecy secrecy;
  Pattern name;
  Pattern parent;
};

/// A value that is harmless in a place that is at most this secret.
struct ValueRule {
  Secrecy up_to;
  Pattern value;
};

/// The last group is the secret. If there is one before it, that is its name, which must be a secret's.
struct PartRule {
  std::string_view needs;  ///< text without which the pattern is not tried
  Pattern pattern;
  Secrecy secrecy = Secrecy::named;       ///< of the secret's place; with a name, the least that it must say
  Secrecy only_from = Secrecy::harmless;  ///< the rule applies in places that are at least this secret
};

/// The first that fits decides.
std::span<const NameRule> names();
std::span<const NameRule> descriptions();
std::span<const ValueRule> values();
std::span<const PartRule> parts();
std::span<const PartRule> encrypted_parts();
const Pattern& placeholder();
/// What `<WORD>` stands for.
std::string_view word(std::string_view name);

/// In the text that value and part rules see, each byte of a placeholder is this one.
inline constexpr char blank = '\x01';

}  // namespace lamina::secret_rules
