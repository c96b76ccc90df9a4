#pragma once

#include <memory>
#include <string>

#include "value/node.hpp"

namespace lamina {

struct Syntax {
  Dialect dialect = Dialect::yaml;
  /// For Puppet's files: lamina's tags mean nothing, and every tag is left in Node::tag() for the caller
  /// to judge. Documents after the first are not read.
  bool foreign_tags = false;
  /// For an inventory, which is no host's result: no limit on values or bytes.
  bool unlimited = false;
  /// Hiera's backends decide this, whatever a file is called.
  enum class Notation : std::uint8_t { by_name, yaml, json };
  Notation notation = Notation::by_name;
};

/// Takes bytes as they were saved: UTF-8 or UTF-16, with a byte order mark or, for UTF-8, without.
std::shared_ptr<Source> make_source(std::string name, std::string bytes, std::string path = {});

/// One document as it was written: includes and `<<` are left for merge/compose.hpp. JSON if the name
/// ends in `.json`, else YAML. An empty one is a blank null. The caller keeps the source alive.
const Node* parse(Arena& arena, const Source& source, const Syntax& syntax);

/// Fails at the first byte that is not UTF-8.
void check_utf8(const Source& source);

}  // namespace lamina
