#pragma once

#include "lamina/error.hpp"
#include "lamina/value.hpp"
#include "value/failure.hpp"
#include "value/node.hpp"

namespace lamina {

/// Between the public Value and the trees behind it.
struct ValueAccess {
  static Value make(const Tree& tree, Dialect dialect);
  /// A node inside `parent`.
  static Value inside(const Value& parent, const Node& node);
  static const Node& node(const Value& value);
};

Problem to_problem(const Diagnostic& diagnostic);

/// There must be at least one error.
Error to_error(const std::vector<Diagnostic>& errors, std::optional<Value> partial = {});

/// Runs `work`, and throws its Failure as an Error, without source lines.
template <typename Work>
auto throwing_errors(const Work& work) {
  try {
    return work();
  } catch (const Failure& failure) {
    throw to_error(failure.diagnostics);
  }
}

}  // namespace lamina
