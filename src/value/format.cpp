#define FMT_HEADER_ONLY
#include "value/format.hpp"

#include <fmt/format.h>

namespace lamina {

std::string format_packed(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

std::string with_commas(std::size_t number) { return fmt::format("{}", fmt::group_digits(number)); }

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

void add_listed(std::string& list, std::string_view item, std::string_view separator) {
  if (!list.empty()) list += separator;
  list += item;
}

}  // namespace lamina
