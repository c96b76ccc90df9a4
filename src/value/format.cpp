#define FMT_HEADER_ONLY
#include "value/format.hpp"

namespace lamina {

std::string format_packed(fmt::string_view pattern, fmt::format_args arguments) {
  return fmt::vformat(pattern, arguments);
}

}  // namespace lamina
