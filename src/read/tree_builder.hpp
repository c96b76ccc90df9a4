#pragma once

#include <span>
#include <vector>

#include "read/parse.hpp"

namespace lamina {

/// For a value that has just been read: marks it if its whole source is secret.
inline void inherit_secrecy(Node& value) {
  if (value.origin.source->is_secret && (value.is_scalar() || value.kind == Kind::format))
    value.flags |= secret | holds_marks;
}

/// What the YAML and JSON readers share: children wait on a stack until their list or mapping ends,
/// repeated keys follow the dialect, and the limits are kept as the file is read.
class TreeBuilder {
 public:
  TreeBuilder(Arena& arena, const Syntax& syntax) : arena_(arena), syntax_(syntax) {}

  void open(const Origin& origin);
  /// A mapping takes a key and then its value.
  void add_key(const Node* key) { children_.push_back(key); }
  void add_value(const Node* value);
  Node* close_list(const Origin& origin);
  Node* close_mapping(const Origin& origin);

  [[nodiscard]] std::size_t depth() const { return starts_.size(); }

 private:
  [[nodiscard]] std::span<const Node* const> open_children() const;
  Node* close(Node* node);

  Arena& arena_;
  Syntax syntax_;
  std::vector<const Node*> children_;
  std::vector<std::size_t> starts_;
  std::size_t values_ = 0;
};

}  // namespace lamina
