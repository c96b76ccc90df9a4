#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <unordered_map>
#include <vector>

#include "value/node.hpp"

namespace lamina::factoring {

using PathId = std::uint32_t;
using ValueId = std::uint32_t;  ///< 0 for no value

/// A value of one host that is no filled mapping, by its numbers in the catalogue.
struct Cell {
  PathId path;
  ValueId value;
  ValueId below = 0;  ///< what the layers chosen so far give there
};

/// A host's cells, in the order of their paths.
using Row = std::vector<Cell>;

/// A leaf as a file has it, with the hash of its value. It is made on any thread.
struct Leaf {
  std::uint32_t depth;  ///< of its key. A mapping on the way to leaves has no value
  const Node* key;
  const Node* value;
  std::uint64_t hash;
};

/// Secrets are left out: they stay in their hosts' files.
std::vector<Leaf> leaves_of(const Node& root);

/// Numbers the key paths and the values of many hosts, so that their trees need not be kept.
class Catalogue {
 public:
  Catalogue();

  /// A string that holds the host's name is entered as a `!format`, if other hosts turn out to share that.
  Row add(std::span<const Leaf> leaves, std::string_view host);
  /// Call it once, after the last `add`.
  void apply_formats(std::vector<Row>& rows) const;

  [[nodiscard]] std::size_t path_count() const { return paths_.size(); }
  [[nodiscard]] std::string_view top_key(PathId path) const;
  /// Null for no value.
  [[nodiscard]] const Node* node(ValueId value) const { return values_[value].node; }
  [[nodiscard]] bool is_list(ValueId value) const { return values_[value].is_list; }
  [[nodiscard]] const std::vector<ValueId>& items(ValueId list) const { return values_[list].items; }
  ValueId list_of(const std::vector<ValueId>& items);

  /// The mapping that has each value at its path, with keys in the order in which they were first seen.
  const Node* nest(Arena& arena, const std::map<PathId, const Node*>& values) const;

 private:
  struct Path {
    PathId parent;
    const Node* key;
    std::unordered_map<std::string_view, PathId> children;
  };
  struct Value {
    const Node* node = nullptr;
    bool is_list = false;
    std::vector<ValueId> items;
  };

  PathId path_below(PathId parent, const Node& key);
  ValueId number(const Node& value, std::uint64_t hash);
  ValueId number_format(const Node& text, std::string_view host);

  Arena arena_;
  std::vector<Path> paths_;
  std::vector<Value> values_;
  std::unordered_map<std::uint64_t, ValueId> by_hash_;
  std::map<std::vector<ValueId>, ValueId> lists_;
  std::map<std::pair<std::size_t, PathId>, ValueId> formats_;  ///< by row and path
  std::size_t rows_ = 0;
};

}  // namespace lamina::factoring
