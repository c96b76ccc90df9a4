#pragma once

#include "report/explain.hpp"

namespace lamina {

/// Fills in Explanation::made_from for the value at `key` in a host's result.
void find_ingredients(const Redactor& secrets, const Node& root, const KeyPath& key, const Node& value,
                      Explanation& explanation);

}  // namespace lamina
