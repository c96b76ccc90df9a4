#include "read/ansible_tags.hpp"

#include <unordered_map>

#include "value/build.hpp"

namespace lamina {
namespace {

/// Children may be anchored, and aliases outside the tag must not get it, so they are copied.
class UnsafeMarker {
 public:
  explicit UnsafeMarker(Arena& arena) : arena_(arena) {}

  void mark(Node& node) {
    if (node.kind == Kind::string && node.tag() != vault_tag) edit_extra(arena_, node).tag = unsafe_tag;
    if (!node.is_collection() || node.size == 0) return;
    const Node*& marked = by_children_[node.data];
    if (marked == nullptr) marked = with_marked_children(node);
    node.data = marked->data;
    node.capacity = marked->capacity;
  }

 private:
  const Node* with_marked_children(const Node& node) {
    Draft copy(arena_, node);
    if (node.is_list()) {
      for (const Node*& item : copy.items()) item = marked_copy(*item);
    } else {
      for (Entry& entry : copy.entries()) entry.value = marked_copy(*entry.value);
    }
    return copy.seal();
  }

  const Node* marked_copy(const Node& node) {
    Node* copy = shallow_copy(arena_, node);
    mark(*copy);
    return copy;
  }

  Arena& arena_;
  std::unordered_map<const void*, const Node*> by_children_;
};

}  // namespace

void mark_unsafe(Arena& arena, Node& node) { UnsafeMarker(arena).mark(node); }

}  // namespace lamina
