#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "value/origin.hpp"

namespace lamina::ansible {

inline constexpr std::size_t most_hosts = 1'000'000;

/// What `web[01:03].example.org:2222` stands for.
struct HostPattern {
  std::vector<std::string> names;
  std::string_view port;  ///< its digits, less leading zeros; empty for none
};

HostPattern expand_host_pattern(std::string_view pattern, const Origin& origin);

}  // namespace lamina::ansible
