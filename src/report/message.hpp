#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "fleet/failures.hpp"
#include "fleet/fleet.hpp"
#include "report/printable.hpp"
#include "secrets/secrets.hpp"

namespace lamina {

/// A diagnostic that is safe to show: its excerpts hide secrets, and it points to no file's memory.
struct Message {
  struct Excerpt {
    std::string file;
    std::uint32_t line = 0;  ///< 0 for a file as a whole
    std::uint32_t column = 0;
    std::string label;
    std::string text;       ///< the source line, redacted and shortened; may be empty
    std::size_t caret = 0;  ///< byte offset in `text`
  };

  std::string title;
  std::vector<Excerpt> places;
  std::vector<Excerpt> included_from;
  std::vector<std::string> notes;
  std::string hint;
  std::vector<std::string> hosts;  ///< that fail in this way; empty for a nameless host
  int error_number = 0;            ///< as in Diagnostic
};

Message to_message(const Diagnostic& diagnostic, const Secrets& secrets);

/// Each distinct error with its hosts, given secrets that have been learnt.
std::vector<Message> to_messages(const Fleet& fleet, const FailureLog& failures, const Secrets& secrets);
/// The same, but it learns the secrets of all picked hosts first, if any failed.
std::vector<Message> to_messages(const Fleet& fleet, const FailureLog& failures, bool show_secrets);

/// In the style of a compiler, with a final newline. `severity` is "error" or "warning".
std::string to_text(const Message& message, std::string_view severity, bool colour);

}  // namespace lamina
