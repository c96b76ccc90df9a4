#pragma once

#include "value/build.hpp"
#include "value/detach.hpp"
#include "value/excerpt.hpp"
#include "value/key_path.hpp"
#include "write/spelled_tags.hpp"

namespace lamina {

/// A value that may be printed, or none. Only a Redactor makes one from a user's value; reports hold no other
/// kind, and src/present takes no other.
class Shown {
 public:
  Shown(std::nullptr_t /*none*/ = nullptr) {}  // NOLINT(google-explicit-constructor)
  static Shown hidden(Arena& arena) { return literal<hidden_text>(arena); }

  /// It is the very node that was redacted, if nothing in that had to change.
  operator const Node*() const { return node_; }  // NOLINT(google-explicit-constructor)
  const Node* operator->() const { return node_; }
  [[nodiscard]] bool is_hidden() const {
    return node_ != nullptr && node_->is_scalar() && node_->text() == hidden_text;
  }
  /// Whether it spells a tag, as in `!ref db.port`, and so is best printed without quotes.
  [[nodiscard]] bool is_spelled_tag() const { return node_->tag() == spelled_tag; }

  // A part or a copy of what may be printed may be printed too.
  [[nodiscard]] Shown child(std::size_t at) const { return Shown(node_->child(at)); }
  [[nodiscard]] Shown key(std::size_t at) const { return Shown(node_->entries()[at].key); }
  [[nodiscard]] Shown find(const PathStep& step) const { return Shown(find_step(*node_, step)); }
  [[nodiscard]] Shown substring(Arena& arena, std::size_t begin, std::size_t size) const {
    return Shown(make_string(arena, node_->text().substr(begin, size)));
  }
  /// Words of lamina's own, which are known when it is compiled.
  template <const std::string_view& Text>
  static Shown literal(Arena& arena) {
    return Shown(make_string(arena, Text));
  }
  [[nodiscard]] Shown detached(Arena& arena, DetachedCopies& copies) const {
    return Shown(node_ != nullptr ? detach(arena, *node_, copies) : nullptr);
  }

 private:
  friend class Redactor;
  explicit Shown(const Node* node) : node_(node) {}

  const Node* node_ = nullptr;
};

}  // namespace lamina
