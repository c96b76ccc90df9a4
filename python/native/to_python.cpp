#include <algorithm>
#include <map>
#include <unordered_map>
#include <vector>

#include "convert.hpp"
#include "read/scalar.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"

namespace lamina::python {
namespace {

class ObjectBuilder {
 public:
  explicit ObjectBuilder(const PythonStyle& style) : style_(style) {}

  nb::object build(const Node& node) {
    if (node.is_list()) return tagged(node, list(node));
    if (node.is_mapping()) return tagged(node, mapping(node));
    // Scalars are immutable, so hosts that share one may share its object. So may the aliases of a long
    // text, which can take four bytes a character in Python.
    constexpr std::size_t long_text = 256;
    const bool is_long = node.kind == Kind::string && node.size >= long_text;
    if (node.arena == 0 && !is_long) return tagged(node, scalar(node));
    nb::object& shared = is_long ? texts_[{node.data, node.size}] : scalars_[&node];
    if (!shared.is_valid()) shared = scalar(node);
    return tagged(node, shared);
  }

 private:
  static nb::object scalar(const Node& node) {
    switch (node.kind) {
      case Kind::null:
        return nb::none();
      case Kind::boolean:
        return nb::bool_(is_true(node));
      case Kind::integer:
        return integer(node);
      case Kind::real:
        return nb::float_(to_double(node));
      default:
        return to_python(node.text());
    }
  }

  static nb::object integer(const Node& node) {
    constexpr int decimal = 10;
    require_settled(node);
    try {
      return checked(PyLong_FromString(json_number(node).value_or("").c_str(), nullptr, decimal));
    } catch (const nb::python_error& error) {
      if (!error.matches(PyExc_ValueError)) throw;
      fail("this integer has more digits than Python's limit, sys.get_int_max_str_digits()", {node.origin},
           "quote it to make it a string");
    }
  }

  nb::object list(const Node& node) {
    nb::list result;
    for (const Node* item : node.items()) result.append(build(*item));
    return result;
  }

  nb::object mapping(const Node& node) {
    std::span<const Entry> entries = node.entries();
    std::vector<Entry> sorted;
    if (style_.like_borgmatic) {
      sorted.assign(entries.begin(), entries.end());
      std::sort(sorted.begin(), sorted.end(),
                [](const Entry& left, const Entry& right) { return left.key->text() < right.key->text(); });
      entries = sorted;
    }
    nb::dict result;
    for (const auto& [key, value] : entries) {
      const std::size_t size = result.size();
      result[build(*key)] = build(*value);
      if (result.size() == size)
        fail(format("in Python, the key `{}` equals another key of its mapping", key->text()), {key->origin},
             "quote one of them");
    }
    return result;
  }

  [[nodiscard]] nb::object tagged(const Node& node, nb::object value) const {
    std::string_view tag = node.tag();
    if (tag.empty() && style_.like_borgmatic && node.kind == Kind::string && node.style == Style::plain &&
        is_timestamp(node.text(), Dialect::borgmatic))
      tag = "!!timestamp";
    if (tag.empty()) return value;
    try {
      return style_.construct(to_python(tag), value);
    } catch (const nb::python_error& error) {
      if (!error.matches(PyExc_Exception)) throw;
      fail(format("this is not a valid `{}`", tag), {node.origin},
           node.tag().empty() ? "quote it to make it a string" : "");
    }
  }

  PythonStyle style_;
  std::unordered_map<const Node*, nb::object> scalars_;
  std::map<std::pair<const void*, std::size_t>, nb::object> texts_;
};

}  // namespace

nb::object to_python(const Node& root, const PythonStyle& style) { return ObjectBuilder(style).build(root); }

}  // namespace lamina::python
