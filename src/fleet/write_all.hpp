#pragma once

#include <string_view>
#include <system_error>

namespace lamina {

/// Writes the whole text to a file descriptor.
std::error_code write_all(int descriptor, std::string_view text);

}  // namespace lamina
