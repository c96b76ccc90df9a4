#pragma once

#include <vector>

#include "read/parse.hpp"
#include "read/workspace.hpp"

namespace lamina {

/// One file that an `!include` or a `!text` stands for.
struct IncludedFile {
  FileName file;
  Origin at;        ///< the include's entry or item
  Origin named_at;  ///< where its name is, for errors
};

/// Where a file's includes come from.
class Includes {
 public:
  virtual ~Includes() = default;

  /// The names of the files that a name stands for: itself, or a glob's matches.
  virtual std::vector<FileName> find(std::string_view name, const Origin& at) = 0;
  /// The composed file. `depth` is how deeply its value will be nested.
  virtual const Node* value(const IncludedFile& included, std::size_t depth) = 0;
  virtual const Node* text(const IncludedFile& included) = 0;
  /// How many files have been included so far.
  [[nodiscard]] virtual std::size_t count() const = 0;
  /// A file may be included in several places. Leads the failure back through the includes from `first` on,
  /// and if it can through those at `merged`.
  virtual void blame(Failure& failure, std::size_t first, std::span<const Origin> merged) const = 0;
};

/// Replaces the includes, `<<` keys and repeated keys of a parsed file, from the inside out.
const Node* compose(Arena& arena, const Node& written, const Syntax& syntax, Includes& includes);

}  // namespace lamina
