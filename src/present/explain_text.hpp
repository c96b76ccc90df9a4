#pragma once

#include <string>

#include "report/explain.hpp"

namespace lamina {

/// For people: the value, its history with the winner marked, what it was made from, and skipped layers.
std::string to_text(const Explanation& explanation, Dialect dialect, bool colour);

/// `{"key", "found", "value", "history": [...], "made_from": [...], "skipped": [...]}`, which JSON can hold.
Tree to_tree(const Explanation& explanation);

}  // namespace lamina
