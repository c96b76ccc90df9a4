#include "write/escape.hpp"
#include "write/writer.hpp"
#include "write/yaml_scalar.hpp"

namespace lamina {
namespace {

void put_flow(Buffer& out, const Node& node, Dialect dialect) {
  if (!node.is_list() && !node.is_mapping()) {
    put_yaml_scalar(out, node, dialect, ScalarContext::flow);
    return;
  }
  put_tag_and_space(out, node);
  out.put(node.is_list() ? '[' : '{');
  for (std::size_t i = 0; i < node.size; ++i) {
    if (i != 0) out.put(", ");
    if (node.is_mapping()) {
      put_flow(out, *node.entries()[i].key, dialect);
      out.put(": ");
    }
    put_flow(out, node.is_list() ? *node.items()[i] : *node.entries()[i].value, dialect);
  }
  out.put(node.is_list() ? ']' : '}');
}

}  // namespace

std::string to_flow(const Node& root, Dialect dialect) {
  Buffer out;
  if (root.is_list() || root.is_mapping() || !is_printable(root.text())) {
    put_flow(out, root, dialect);
  } else {
    put_yaml_scalar(out, root, dialect, ScalarContext::root);
  }
  return std::string(out.text());
}

}  // namespace lamina
