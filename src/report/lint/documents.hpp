#pragma once

#include <string>
#include <vector>

#include "report/lint/ledger.hpp"
#include "report/lint/lint.hpp"

// The rules that need only a file and its includes.
namespace lamina::audit {

/// Its message must wait until the secrets of all hosts are known.
struct AmbiguousScalar {
  Place place;
  std::string text;
};

/// In this file alone. If the reader is known, what others would make of a value is moot.
void find_ambiguous_scalars(const Document& document, bool knows_reader, std::vector<AmbiguousScalar>& found);
Diagnostic to_finding(const AmbiguousScalar& scalar, const Redactor& secrets);

/// Into the mappings of this file alone.
void find_repeated_includes(const DocumentPtr& document, Ledger& ledger, std::vector<Diagnostic>& found);

}  // namespace lamina::audit
