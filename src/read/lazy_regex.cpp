#include "read/lazy_regex.hpp"

#include <stdexcept>

#include "value/failure.hpp"
#include "value/text_spans.hpp"

namespace lamina {

LazyRegex::Groups LazyRegex::find_all(std::string_view text, std::size_t from) const {
  Groups found;
  for (Groups groups; from < text.size() && search(text, from, groups);) {
    found.push_back(groups.back());
    from = std::max(from + 1, span_in(text, groups[0]).end);
  }
  return found;
}

const Regex& LazyRegex::regex_for(std::string_view text) const {
  // Neither kind meets its limits in so short a text, so both give the same answer.
  constexpr std::size_t longest_for_machine_code = 200;
  constexpr unsigned uses_that_repay_it = 20;
  const bool is_hot =
      text.size() <= longest_for_machine_code &&
      (uses_.load(std::memory_order_relaxed) >= uses_that_repay_it || ++uses_ >= uses_that_repay_it);
  Compiled& compiled = is_hot ? machine_code_ : interpreted_;
  std::call_once(compiled.once, [&] {
    try {
      compiled.regex.emplace(source_(), Origin{}, Regex::bytes | (is_hot ? Regex::machine_code : 0U));
    } catch (const Failure& failure) {
      throw std::logic_error(failure.what());  // It is no fault of the input.
    }
  });
  return compiled.regex.value();  // NOLINT(bugprone-unchecked-optional-access): it has just been set
}

}  // namespace lamina
