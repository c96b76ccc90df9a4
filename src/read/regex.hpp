#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "value/origin.hpp"

struct pcre2_real_code_8;
struct pcre2_real_match_data_8;

namespace lamina {

/// A regular expression over UTF-8, run by PCRE2. Any thread may use it. Its failures point to `origin`.
///
/// A match may take steps in proportion to its text. One that needs more fails: it is never taken for a
/// mismatch. PCRE2's JIT is only for short texts, because it runs out of stack on `^(a|b)*$` at 10 KB.
class Regex {
 public:
  enum Option : unsigned {
    multiline = 1 << 0,  ///< `^` and `$` match at each line, as in Ruby
    anchored = 1 << 1,   ///< only at the start of the text, as Python's `re.match`
    ignore_case = 1 << 2,
    unicode_classes = 1 << 3,  ///< `\w`, `\d` and `\s` reach beyond ASCII, as in Python
    ecmascript = 1 << 4,       ///< `\uXXXX`, `[]` and `[^]`, and a `$` that matches only at the very end
    machine_code =
        1 << 5,      ///< slow to compile, and several times as fast; ignored where the system forbids it
    bytes = 1 << 8,  ///< the text need not be UTF-8, and is not checked
  };

  /// Fails if `source` is not valid.
  Regex(std::string_view source, const Origin& origin, unsigned options = 0);

  /// Whether it matches anywhere in the text.
  [[nodiscard]] bool matches(std::string_view text, const Origin& origin) const;
  /// Finds the first match at or after `from`, and gives it with its groups up to the last that took part.
  bool search(std::string_view text, std::size_t from, std::vector<std::string_view>& groups) const;
  /// The text, less every match.
  [[nodiscard]] std::string remove_from(std::string_view text, const Origin& origin) const {
    return replace_in(text, "", text.size(), origin);
  }
  /// `replacement` may hold `$0` and `\L`. Fails if the result would be longer than `most_bytes`.
  [[nodiscard]] std::string replace_in(std::string_view text, std::string_view replacement,
                                       std::size_t most_bytes, const Origin& origin) const;

 private:
  int match(std::string_view text, std::size_t from, pcre2_real_match_data_8* data) const;

  std::shared_ptr<const pcre2_real_code_8> code_;
  bool is_ready_machine_code_ = false;  ///< over bytes, so that nothing need be checked before a match
};

/// Valid UTF-8 with the letters of every script in lower case. PCRE2 has the tables.
std::string in_unicode_lower_case(std::string_view text);

}  // namespace lamina
