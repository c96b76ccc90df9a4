#include "read/tree_builder.hpp"

#include "value/build.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"
#include "value/key_path.hpp"
#include "value/limits.hpp"

namespace lamina {

void TreeBuilder::open(const Origin& origin) {
  starts_.push_back(children_.size());
  if (depth() > limits::nesting) check_limits(0, 0, depth(), origin);
}

void TreeBuilder::add_value(const Node* value) {
  children_.push_back(value);
  if (++values_ > limits::values && !syntax_.unlimited) check_limits(values_, 0, 0, value->origin);
}

std::span<const Node* const> TreeBuilder::open_children() const {
  return std::span(children_).subspan(starts_.back());
}

Node* TreeBuilder::close_list(const Origin& origin) {
  return close(make_list(arena_, open_children(), origin));
}

Node* TreeBuilder::close_mapping(const Origin& origin) {
  const auto children = open_children();
  Draft mapping(arena_, Kind::mapping, origin, children.size() / 2);
  unsigned flags = 0;
  for (std::size_t at = 0; at < children.size(); at += 2) {
    const Node* key = children[at];
    if (key->has(has_merge_key)) {
      flags |= has_merge_key | holds_uncomposed;
    } else if (const Entry* first = mapping.find(*key); first != nullptr && !first->key->has(has_merge_key)) {
      if (syntax_.rejects_repeated_keys || syntax_.dialect == Dialect::yaml ||
          syntax_.dialect == Dialect::salt) {
        fail(format("duplicate key `{}`", name_of(*key)),
             {{key->origin, "set again here"}, {first->key->origin, "first set here"}},
             "keep one of the two");
      }
      flags |= repeats_key | holds_uncomposed;
    }
    mapping.add(key, children[at + 1]);
  }
  Node* node = mapping.seal();
  node->flags |= flags;
  return close(node);
}

Node* TreeBuilder::close(Node* node) {
  children_.resize(starts_.back());
  starts_.pop_back();
  // An inventory may be large, but its aliases may not make a host's facts so.
  const bool counts = !syntax_.unlimited || depth() > 0;
  check_limits(counts ? node->values : 0, counts ? node->bytes : 0, depth() + node->depth, node->origin);
  return node;
}

}  // namespace lamina
