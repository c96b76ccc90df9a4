#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <system_error>
#include <vector>

#include "lamina/value.hpp"

namespace lamina {

/// One error or warning. Secrets are hidden in it, as they are in the command's messages.
struct Problem {
  std::string title;
  Location location;  ///< the first place that is involved
  std::string hint;
  std::vector<std::string> hosts;  ///< that fail in this way
  std::string text;                ///< all of it as the command prints it, with source lines
  std::error_code cause;           ///< set if a file could not be read
};

/// Thrown for all bad input. what() is the text of every problem.
///
///     try {
///       lamina::load({"app.yaml"});
///     } catch (const lamina::Error& error) {
///       std::cerr << error.location().file << ':' << error.location().line << '\n';  // app.yaml:3
///     }
class Error : public std::runtime_error {
 public:
  explicit Error(std::vector<Problem> problems, std::optional<Value> partial = {});

  /// At least one.
  [[nodiscard]] const std::vector<Problem>& problems() const { return *problems_; }
  /// Of the first problem.
  [[nodiscard]] const Location& location() const { return problems_->front().location; }
  /// A failing host does not stop the others: a call for many hosts leaves their result here.
  [[nodiscard]] const std::optional<Value>& partial() const { return partial_; }

 private:
  std::shared_ptr<const std::vector<Problem>> problems_;  // shared, so that copying cannot throw
  std::optional<Value> partial_;
};

}  // namespace lamina
