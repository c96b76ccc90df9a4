#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "session/session.hpp"

namespace lamina {

/// Writes results to standard output, unbuffered. Fails if it cannot, as on a full disk. Once the reader has
/// gone, text is dropped and the result is false, so that the command still ends with its own status.
bool print(std::string_view text);

/// Writes to standard error. Users' text must have been through `printable`.
void print_aside(std::string_view text);

/// Standard output and standard error.
class Terminal final : public Console {
 public:
  bool print(std::string_view text) override { return lamina::print(text); }
  void show(std::span<const Diagnostic> diagnostics) override;
  void remark(std::string_view text) override { print_aside(text); }
  [[nodiscard]] bool has_colour() const override;
};

/// A schedule that shows a bar on standard error, if that is a terminal and the work takes over half a
/// second. The bar goes when the work ends, or when anything else is printed there.
Schedule with_progress_bar(unsigned jobs);

}  // namespace lamina
