#pragma once

#include <string_view>
#include <vector>

#include "value/node.hpp"

// Checks on the parts of a project file. Each fails at the node's place.
namespace lamina {

using Words = std::vector<std::string_view>;

/// "`what` must be `wanted`, but this is a list".
void expect_shape(bool fits, const Node& node, std::string_view what, std::string_view wanted);
void expect_word(const Node& word, std::string_view what, const Words& known);
void expect_keys(const Node& mapping, std::string_view what, const Words& known);

/// Null if the key is absent or null.
const Node* given(const Node& mapping, std::string_view key);
const Node* given_text(const Node& mapping, std::string_view key);
bool given_flag(const Node& mapping, std::string_view key);

}  // namespace lamina
