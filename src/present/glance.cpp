#include "present/glance.hpp"

#include <algorithm>

#include "value/format.hpp"
#include "write/printable.hpp"
#include "write/writer.hpp"

namespace lamina {
namespace {

constexpr std::size_t least_scalar_width = 24;

struct Glance {
  void add(Shown node) {
    if (node->is_collection()) {
      add_collection(node);
      return;
    }
    const std::string whole =
        printable(node.is_spelled_tag() ? std::string(node->text()) : to_flow(*node, dialect));
    const std::string part =
        shorten(whole, std::max(width - std::min(width, text.size()), least_scalar_width));
    is_cut |= part != whole;
    text += part;
  }

  void add_collection(Shown node) {
    text += node->is_list() ? '[' : '{';
    for (std::size_t at = 0; at < node->size; ++at) {
      if (at > 0) text += ", ";
      if (text.size() + least_scalar_width / 2 > width) {
        text += at > 0 ? format("... {} more", node->size - at) : "...";
        is_cut = true;
        break;
      }
      if (node->is_mapping()) {
        add(node.key(at));
        text += ": ";
      }
      add(node.child(at));
    }
    text += node->is_list() ? ']' : '}';
  }

  Dialect dialect;
  std::size_t width;
  std::string text;
  bool is_cut = false;
};

}  // namespace

std::string glance(Shown value, Dialect dialect, std::size_t width) {
  Glance line{dialect, width};
  line.add(value);
  return line.text;
}

bool fits_in_glance(Shown value, Dialect dialect, std::size_t width) {
  Glance line{dialect, width};
  line.add(value);
  return !line.is_cut;
}

}  // namespace lamina
