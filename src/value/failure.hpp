#pragma once

#include <exception>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "value/origin.hpp"

namespace lamina {

/// An origin that keeps its source alive, with what to say about it.
struct Place {
  Place() = default;
  Place(const Origin& at, std::string label = {});  // NOLINT(google-explicit-constructor)

  Origin origin;
  std::string label;
  std::shared_ptr<const Source> source;
};

/// An error or a warning, as data. Its texts name keys, kinds and files but never quote a value, which
/// may be secret: only the excerpts of its places show values, and those are redacted in `report/`.
struct Diagnostic {
  std::string title;
  std::vector<Place> places;
  std::string hint;
  std::vector<std::string> notes;
  std::vector<Place> included_from;  ///< the `!include`s that lead to the places, innermost first
  int error_number = 0;              ///< an `errno` value, if the cause is a file that could not be read
};

/// Thrown for all bad input. It holds at least one diagnostic.
class Failure : public std::exception {
 public:
  explicit Failure(std::vector<Diagnostic> all) : diagnostics(std::move(all)) {}
  [[nodiscard]] const char* what() const noexcept override { return diagnostics.front().title.c_str(); }

  std::vector<Diagnostic> diagnostics;
};

[[noreturn]] void fail(Diagnostic diagnostic);
[[noreturn]] void fail(std::string title, std::vector<Place> places = {}, std::string hint = {});

/// Equal for diagnostics that say the same about the same places.
std::string identity(const Diagnostic& diagnostic);

/// Collects warnings and notices from any thread.
class Warnings {
 public:
  void add(Diagnostic warning);
  /// Each distinct one once, in an order that does not depend on threads.
  std::vector<Diagnostic> take();

 private:
  std::mutex mutex_;
  std::map<std::string, Diagnostic> by_identity_;
};

}  // namespace lamina
