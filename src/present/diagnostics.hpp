#pragma once

#include <span>
#include <string>

#include "value/failure.hpp"
#include "value/node.hpp"

// A diagnostic in each format.
namespace lamina {

/// In the style of a compiler, with a final newline. All but an error take one line, unless they have an
/// excerpt or a note.
std::string to_text(const Diagnostic& diagnostic, bool colour = false);
/// With an empty line between two errors.
std::string to_text(std::span<const Diagnostic> diagnostics, bool colour = false);

/// A pull-request comment, for errors that leave no report to give.
std::string to_markdown(const std::vector<Diagnostic>& errors);

/// GitHub's workflow commands: `::warning file=a.yaml,line=1::text`. File names start from `folder`.
std::string to_annotations(std::span<const Diagnostic> diagnostics, const std::string& folder);

/// `{"rule" or "severity", "file", "line", "column", "message"}`, and what else it has: `"end_line"`,
/// `"end_column"`, `"hint"`, `"hosts"`, `"edits"`.
const Node* to_record(Arena& arena, const Diagnostic& diagnostic);
const Node* edit_record(Arena& arena, const TextEdit& edit);
Tree to_tree(std::span<const Diagnostic> diagnostics);

}  // namespace lamina
