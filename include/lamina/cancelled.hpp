#pragma once

#include <exception>

namespace lamina {

/// Thrown by a call that Options::is_cancelled has stopped.
class Cancelled : public std::exception {
 public:
  [[nodiscard]] const char* what() const noexcept override { return "the call was cancelled"; }
};

}  // namespace lamina
