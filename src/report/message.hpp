#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "fleet/failures.hpp"
#include "fleet/fleet.hpp"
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

/// A host, by its index in the fleet, and why it failed.
struct HostFailure {
  std::size_t index;
  Failure failure;
};

/// Equal errors once, with their hosts. Learns the secrets of all picked hosts first, if any failed.
std::vector<Message> to_messages(const Fleet& fleet, const std::vector<HostFailure>& failures,
                                 bool show_secrets);
/// The same, with secrets that have been learnt.
std::vector<Message> to_messages(const Fleet& fleet, const std::vector<HostFailure>& failures,
                                 const Secrets& secrets);

/// The same, for failures that were grouped as they came.
std::vector<Message> to_messages(const Fleet& fleet, const FailureLog& failures, bool show_secrets);
std::vector<Message> to_messages(const Fleet& fleet, const FailureLog& failures, const Secrets& secrets);

/// In the style of a compiler, with a final newline. `severity` is "error" or "warning".
std::string to_text(const Message& message, std::string_view severity, bool colour);

/// Users' text with control characters, and bytes that are not UTF-8, as escapes.
std::string printable(std::string_view text);

enum class Ink : std::uint8_t { none, bold, faint, good, warning, error, place, remark };

/// The text in a terminal's colour, or as it is.
std::string inked(std::string_view text, Ink ink, bool colour);

/// The columns that printable text takes on a terminal.
std::size_t display_width(std::string_view text);

/// At most about this many characters, and then `...`.
std::string shorten(std::string_view text, std::size_t characters);

/// "web1, web2, web3 and 409 more", printable.
std::string list_hosts(const std::vector<std::string>& hosts, std::size_t most);

}  // namespace lamina
