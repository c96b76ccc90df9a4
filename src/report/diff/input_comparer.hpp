#pragma once

#include <cstdint>
#include <unordered_map>

#include "model/selection.hpp"

namespace lamina {

/// Of two scalars.
inline bool typed_alike(const Node& left, const Node& right) {
  return left.kind == right.kind && left.style == right.style && left.dialect == right.dialect &&
         left.text() == right.text() && left.tag() == right.tag();
}

/// Stricter than `equivalent`: order and spelling count, as they do where a path or a `!format` takes a fact.
bool written_alike(const Node& before, const Node& after);

/// Proves, without merging, that a host has one result on both sides of an unchanged `lamina.yaml`: its
/// facts are the same, and it read files of the same names and bytes in the same order. A glob that fits
/// another file, or a file that has come or gone, shows as another sequence of files.
class InputComparer {
 public:
  bool same_files(const Selection& before, const Selection& after);
  bool same_document(const Document& before, const Document& after);

 private:
  /// Shared documents by their arenas' ids, and whether they are the same.
  std::unordered_map<std::uint64_t, bool> verdicts_;
};

}  // namespace lamina
