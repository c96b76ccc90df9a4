#pragma once

#include <string>
#include <vector>

#include "report/lint/lint.hpp"

namespace lamina {

/// A file from which some bytes are deleted.
struct FixedFile {
  std::shared_ptr<const Source> source;  ///< as it was
  std::string real_path;
  std::vector<bool> is_kept;  ///< for each byte of the source's text

  [[nodiscard]] std::string text() const;
  /// With the byte order mark that it had.
  [[nodiscard]] std::string bytes() const;
  /// The same as edits of the source.
  [[nodiscard]] std::vector<TextEdit> edits() const;
};

struct Fixes {
  std::vector<FixedFile> files;  ///< by name
  std::size_t settled = 0;       ///< findings
  std::size_t spared = 0;   ///< findings that stay because a host outside the inventory might need the line
  std::size_t shared = 0;   ///< because the repository has another use for their file
  std::size_t telling = 0;  ///< because a host's result would change, if only in the order of keys
  LintReport remaining;     ///< what lint says of the fixed files
};

/// Works out in memory which dead lines can go, again and again until none can. A deletion counts only if
/// every host then has the same result, with the same secrets, or the same failure.
Fixes plan_fixes(const Inputs& inputs, const LintOptions& options);

/// Replaces each file whole. Fails, before it writes any, if one has changed since it was read.
void write_fixes(const Fixes& fixes);

}  // namespace lamina
