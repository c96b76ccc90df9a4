#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

namespace lamina {

std::string format_packed(fmt::string_view pattern, fmt::format_args arguments);

struct Formatter {
  template <typename... Arguments>
  std::string operator()(fmt::format_string<Arguments...> pattern, Arguments&&... arguments) const {
#if FMT_VERSION < 100000
    return format_packed(pattern, fmt::make_format_args(arguments...));
#else
    return format_packed(pattern.get(), fmt::make_format_args(arguments...));
#endif
  }
};

/// fmt::format, compiled once. Debian has no static fmt, and its header-only form costs seconds a file.
/// It is an object, since a call to a function would also find std::format through its arguments.
inline constexpr Formatter format;

/// "10,000".
std::string with_commas(std::size_t number);

/// "1 host", "10,000 hosts".
std::string counted(std::size_t count, std::string_view noun);

/// Adds to a list for people: `a, b`.
void add_listed(std::string& list, std::string_view item, std::string_view separator = ", ");

}  // namespace lamina
