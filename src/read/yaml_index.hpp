#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "read/parse.hpp"

// A YAML inventory is indexed first, so that each host's facts can be parsed alone, on any thread.
namespace lamina {

/// An entry of the top-level mapping, which has not been parsed yet.
struct YamlMember {
  std::string_view key;
  SourcePart part;  ///< from its key to the next one
};

/// Nothing, unless the text is a block mapping whose entries surely mean the same alone as together. With an
/// alias, say, or a string that goes on at the start of a line, only the parser can tell.
std::optional<std::vector<YamlMember>> index_yaml_mapping(const Source& source, Dialect dialect);

}  // namespace lamina
