#pragma once

#include <exception>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "value/excerpt.hpp"

namespace lamina {

/// An origin that keeps its source alive, with what to say about it.
struct Place {
  Place() = default;
  Place(const Origin& at, std::string label = {});  // NOLINT(google-explicit-constructor)

  Origin origin;
  std::string label;
  std::shared_ptr<const Source> source;
  /// Just past the last character, if the place is a range. Else both are 0.
  std::uint32_t end_line = 0;
  std::uint32_t end_column = 0;
  bool holds_no_data = false;  ///< as a schema does not, so its line may show all but likely secrets
  Excerpt excerpt;             ///< its line, shortened. Empty until the diagnostic has been quoted

  [[nodiscard]] std::string_view file() const {
    return source != nullptr ? source->name : std::string_view{};
  }
};

/// A place in a file that is not at hand. Line 0 means the file as a whole.
Place place_in(std::string name, std::uint32_t line = 0, std::uint32_t column = 0);

/// Replaces some bytes of a source's text.
struct TextEdit {
  std::shared_ptr<const Source> source;
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string text;
};

/// A finding is a report's answer: lint's, or a schema's. A notice says what a report could not judge.
enum class Severity : std::uint8_t { error, warning, notice, finding };

std::string_view to_string(Severity severity);

/// An error, a warning or a finding, as data. Its texts name keys, kinds and files but never quote a value,
/// which may be secret: only the excerpts of its places show values.
struct Diagnostic {
  std::string title;
  std::vector<Place> places;
  std::string hint;
  std::vector<std::string> notes;
  std::vector<Place> included_from;  ///< the `!include`s that lead to the places, innermost first
  int error_number = 0;              ///< an `errno` value, if the cause is a file that could not be read
  Severity severity = Severity::error;
  std::string rule;                ///< of a finding: `no-effect`
  std::vector<TextEdit> edits;     ///< that would settle it
  std::vector<std::string> hosts;  ///< that it concerns, once it has been gathered from a fleet
};

/// `message` says what is wrong and what to do.
Diagnostic make_finding(std::string_view rule, Place place, std::string message);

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
  /// An error becomes a warning.
  void add(Diagnostic warning);
  /// Each distinct one once, in an order that does not depend on threads.
  std::vector<Diagnostic> take();

 private:
  std::mutex mutex_;
  std::map<std::string, Diagnostic> by_identity_;
};

}  // namespace lamina
