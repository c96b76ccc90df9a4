#pragma once

#include <string>
#include <string_view>

namespace lamina {

/// "10,000".
inline std::string with_commas(std::size_t number) {
  std::string digits = std::to_string(number);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

/// "1 host", "10,000 hosts".
inline std::string counted(std::size_t count, std::string_view noun) {
  return with_commas(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

}  // namespace lamina
