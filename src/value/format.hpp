#pragma once

#include <fmt/core.h>

#include <string>

namespace lamina {

std::string format_packed(fmt::string_view pattern, fmt::format_args arguments);

/// fmt::format, compiled once. Debian has no static fmt, and its header-only form costs seconds a file.
template <typename... Arguments>
std::string format(fmt::format_string<Arguments...> pattern, Arguments&&... arguments) {
  return format_packed(pattern, fmt::make_format_args(arguments...));
}

}  // namespace lamina
