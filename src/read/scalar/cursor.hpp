#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

namespace lamina {

constexpr bool is_decimal_digit(char c) { return c >= '0' && c <= '9'; }

/// Matches a scalar from left to right. Each step says whether it matched, and moves on only if so.
class ScalarCursor {
 public:
  explicit ScalarCursor(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool at_end() const { return rest_.empty(); }
  [[nodiscard]] std::string_view rest() const { return rest_; }

  bool take(char wanted) { return skip(rest_.starts_with(wanted) ? 1 : 0); }
  bool take_one_of(std::string_view set) { return skip(!at_end() && is_in(set, rest_.front()) ? 1 : 0); }

  /// One or more characters of the set.
  bool take_run_of(std::string_view set) {
    return skip(count_while([set](char c) { return is_in(set, c); }));
  }

  /// As many digits as there are, up to `most`, if there are at least `least`.
  bool take_digits(std::size_t least = 1, std::size_t most = std::string_view::npos) {
    const std::size_t count = std::min(count_while(is_decimal_digit), most);
    return count >= least && skip(count);
  }

  /// One or more of digits and `separators`.
  bool take_digits_or(std::string_view separators) {
    return skip(count_while([separators](char c) { return is_decimal_digit(c) || is_in(separators, c); }));
  }

 private:
  static bool is_in(std::string_view set, char c) {
    return std::any_of(set.begin(), set.end(), [c](char member) { return member == c; });
  }

  template <typename Predicate>
  [[nodiscard]] std::size_t count_while(Predicate matches) const {
    std::size_t count = 0;
    while (count < rest_.size() && matches(rest_[count])) ++count;
    return count;
  }

  bool skip(std::size_t count) {
    rest_.remove_prefix(count);
    return count != 0;
  }

  std::string_view rest_;
};

}  // namespace lamina
