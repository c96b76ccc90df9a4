#pragma once

#include "lamina/error.hpp"
#include "lamina/value.hpp"
#include "report/message.hpp"

namespace lamina {

/// Between the public Value and the trees behind it.
struct ValueAccess {
  static Value make(const Tree& tree, Dialect dialect);
  /// A node inside `parent`.
  static Value inside(const Value& parent, const Node& node);
  static const Node& node(const Value& value);
};

/// `severity` is "error" or "warning".
Problem to_problem(const Message& message, std::string_view severity);

/// There must be at least one error.
Error to_error(const std::vector<Message>& errors, std::optional<Value> partial = {});
/// For a failure that comes before any host is known.
Error to_error(const Failure& failure, bool show_secrets);
/// For a failure of which nothing is known but its diagnostics: no source line is shown, as any may be
/// secret.
Error to_error_without_excerpts(const Failure& failure);

/// Runs `work`, and throws its Failure as such an Error.
template <typename Work>
auto throwing_errors(const Work& work) {
  try {
    return work();
  } catch (const Failure& failure) {
    throw to_error_without_excerpts(failure);
  }
}

}  // namespace lamina
