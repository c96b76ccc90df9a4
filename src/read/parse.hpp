#pragma once

#include <cstdint>

#include "read/encoding.hpp"
#include "value/node.hpp"

namespace lamina {

struct Syntax {
  Dialect dialect = Dialect::yaml;
  /// For other programs' files: lamina's tags mean nothing, and every tag is left in Node::tag() for the
  /// caller to judge.
  bool foreign_tags = false;
  /// For an inventory, which is no host's result: no limit on values or bytes.
  bool unlimited = false;
  /// Nobody named the dialect, so a number that depends on it is marked `unsettled`.
  bool assumes_dialect = false;
  /// A front end may decide this, whatever a file is called.
  enum class Notation : std::uint8_t { by_name, yaml, json, json_if_valid };
  Notation notation = Notation::by_name;
  bool rejects_repeated_keys = false;  ///< even in a dialect whose reader takes them
  bool follows_borgmatic = false;      ///< see merge/borgmatic_loader.hpp

  /// Ruby's reader has a `<<` of its own, and reads no document after the first.
  [[nodiscard]] bool is_psych() const { return foreign_tags && dialect == Dialect::puppet; }
  /// Salt's own reader has only the standard tags.
  [[nodiscard]] bool is_pillar() const { return foreign_tags && dialect == Dialect::salt; }
  /// For the key of a cache.
  [[nodiscard]] std::string_view as_key() const {
    return {reinterpret_cast<const char*>(this), sizeof *this};
  }
};
static_assert(std::has_unique_object_representations_v<Syntax>, "as_key gives its bytes");

/// Whole lines of a YAML source, to be read as if they were all of it.
struct SourcePart {
  std::size_t offset = 0;
  std::size_t size = std::string_view::npos;
  std::uint32_t line = 1;
};

/// One document as it was written: includes and `<<` are left for merge/compose.hpp. JSON if the name
/// ends in `.json`, else YAML. An empty one is a blank null. The caller keeps the source alive.
const Node* parse(Arena& arena, const Source& source, const Syntax& syntax);

}  // namespace lamina
