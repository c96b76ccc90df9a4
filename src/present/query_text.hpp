#pragma once

#include "report/query.hpp"

namespace lamina {

inline constexpr std::size_t most_listed_values = 20;

std::string to_text(const Census& census, const Fleet& fleet, bool colour);

/// `[{"value", "hosts"}...]`, then `{"missing": true, "hosts"}` if some lack the key. JSON can hold it.
Tree to_tree(const Census& census, const Fleet& fleet);

}  // namespace lamina
