#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "value/node.hpp"

namespace lamina::salt {

/// `and`, `or`, `not` or a parenthesis.
bool is_operator(std::string_view word);

/// A nodegroup as the words of a compound target. None if there is no such group.
std::vector<std::string> expand_nodegroup(const Node& nodegroups, std::string_view name,
                                          const Origin& asked_at);

/// Nodegroups that name one another can multiply.
void check_target_size(std::size_t words, const Origin& at);

}  // namespace lamina::salt
