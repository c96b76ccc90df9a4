#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "value/failure.hpp"
#include "value/node.hpp"

namespace lamina {

/// `json` is indented by two spaces; `json_line` is on one line.
enum class Format : std::uint8_t { yaml, json, json_line };

struct WriteOptions {
  Format format = Format::yaml;
  Dialect dialect = Dialect::yaml;  ///< the run's: YAML keeps its values for a reader of this dialect
  bool annotate = false;            ///< `# file:line` after each value, in YAML
};

/// Turns results into text. It remembers the text of subtrees that hosts share (Node::arena), up to a
/// bound, so keep one for each thread for as long as there are hosts.
class Writer {
 public:
  virtual ~Writer() = default;

  /// Adds a whole document, with its final newline. After a failure (`.inf` in JSON), text() is as it was.
  virtual void document(const Node& root) = 0;
  /// Adds one host of several. In YAML that is `NAME:` and the value below it, and in `json_line` a
  /// `{"host", "config"}` line. In `json` it is `  "NAME": VALUE`, and the caller adds the braces, the
  /// commas and the newlines between hosts. After a failure, text() is as it was.
  virtual void host(std::string_view name, const Node& root) = 0;

  [[nodiscard]] virtual std::string_view text() const = 0;
  virtual void clear() = 0;
};

std::unique_ptr<Writer> make_writer(const WriteOptions& options);

std::string to_text(const Node& root, const WriteOptions& options);

/// YAML on one line, for reports: `[a, {b: "x\n"}]`.
std::string to_flow(const Node& root, Dialect dialect);

}  // namespace lamina
