#pragma once

#include <vector>

#include "frontends/hiera/data_file.hpp"

/// What Psych, Ruby's YAML reader, makes of tags, symbols and dates. The `puppet` dialect does the rest.
namespace lamina::hiera {

/// A file's mapping as DataFile describes it. Adds the traits of each entry.
const Node* as_ruby_reads(Arena& arena, const Node& root, std::vector<DataFile::Traits>& traits);

/// Fails for what Puppet refuses a whole file for. Give it the file as it was written, since Psych also
/// refuses what a later key overrides.
void check_loadable(const Node& node);

/// The text that a `!binary` scalar encodes; any other as it is. Fails if that is not UTF-8.
const Node* decode_binary(Arena& arena, const Node& scalar);

}  // namespace lamina::hiera
