#pragma once

#include <vector>

#include "read/parse.hpp"
#include "read/workspace.hpp"

namespace lamina {

/// Where a file's includes come from.
class Includes {
 public:
  virtual ~Includes() = default;

  /// The names of the files that a name stands for: itself, or a glob's matches.
  virtual std::vector<FileName> find(std::string_view name, const Origin& at) = 0;
  /// The composed file. `depth` is how deeply its value will be nested.
  virtual const Node* value(const FileName& file, const Origin& at, std::size_t depth) = 0;
  virtual const Node* text(const FileName& file, const Origin& at) = 0;
};

/// Replaces the includes, `<<` keys and repeated keys of a parsed file, from the inside out.
const Node* compose(Arena& arena, const Node& written, const Syntax& syntax, Includes& includes);

}  // namespace lamina
