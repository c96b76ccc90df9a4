#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "value/node.hpp"

namespace lamina::salt {

/// The parts that are not empty.
std::vector<std::string> split_at(std::string_view text, std::string_view separators);
inline std::vector<std::string> split_words(std::string_view text) { return split_at(text, " \t\r\n\f\v"); }

/// `and`, `or`, `not` or a parenthesis.
bool is_operator(std::string_view word);

/// A nodegroup as the words of a compound target. None if there is no such group.
std::vector<std::string> expand_nodegroup(const Node& nodegroups, std::string_view name,
                                          const Origin& asked_at);

/// Nodegroups that name one another can multiply.
void check_target_size(std::size_t words, const Origin& at);

}  // namespace lamina::salt
