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

/// New containers hold no cycle, and the collector would walk them again and again as they pile up.
class CollectorPause {
 public:
  CollectorPause() = default;
  CollectorPause(const CollectorPause&) = delete;
  CollectorPause& operator=(const CollectorPause&) = delete;
  ~CollectorPause() {
    if (was_enabled_) PyGC_Enable();
  }

 private:
  bool was_enabled_ = PyGC_Disable() != 0;
};

/// A list or a dict that many hosts have. Copying it is several times as fast as filling a new one.
struct Mould {
  /// A place that each copy fills anew, since its value can be changed.
  struct Hole {
    std::size_t at;
    nb::object key;
    const Node* value;
  };

  nb::object object;
  std::vector<Hole> holes;
};

class ObjectBuilder {
 public:
  explicit ObjectBuilder(const PythonStyle& style) : style_(style) {}

  nb::object build(const Node& node) {
    if (node.is_collection()) return tagged(node, collection(node));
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

  nb::object collection(const Node& node) {
    constexpr std::size_t between_signals = 4096;
    if (++collections_ % between_signals == 0 && PyErr_CheckSignals() != 0) throw nb::python_error();
    if (node.arena == 0 || style_.like_borgmatic) return filled(node);
    const auto [entry, is_first] = moulds_.try_emplace(&node);
    if (is_first) return filled(node);
    Mould& mould = entry->second;
    if (!mould.object.is_valid()) mould = make_mould(node);
    return cast(mould, node.is_list());
  }

  nb::object filled(const Node& node) { return node.is_list() ? list(node) : mapping(node); }

  Mould make_mould(const Node& node) {
    Mould mould{filled(node)};
    for (std::size_t at = 0; at < node.size; ++at) {
      const Node* value = node.child(at);
      if (!value->is_collection() && value->tag().empty()) continue;
      mould.holes.push_back({at, node.is_list() ? nb::object() : build(*node.entries()[at].key), value});
    }
    return mould;
  }

  nb::object cast(const Mould& mould, bool is_list) {
    PyObject* original = mould.object.ptr();
    nb::object copy = checked(is_list ? PyList_GetSlice(original, 0, PY_SSIZE_T_MAX) : PyDict_Copy(original));
    for (const auto& [at, key, value] : mould.holes) {
      if (is_list) {
        copy[at] = build(*value);
      } else {
        set_item(copy, key, build(*value));
      }
    }
    return copy;
  }

  static void set_item(nb::handle dict, nb::handle key, nb::handle value) {
    if (PyDict_SetItem(dict.ptr(), key.ptr(), value.ptr()) != 0) throw nb::python_error();
  }

  nb::object list(const Node& node) {
    nb::object result = checked(PyList_New(node.size));
    for (std::uint32_t at = 0; at < node.size; ++at)
      PyList_SET_ITEM(result.ptr(), at, build(*node.child(at)).release().ptr());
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
      set_item(result, build(*key), build(*value));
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
  std::unordered_map<const Node*, Mould> moulds_;
  std::size_t collections_ = 0;
  std::map<std::pair<const void*, std::size_t>, nb::object> texts_;
};

}  // namespace

nb::object to_python(const Node& root, const PythonStyle& style) {
  const CollectorPause pause;
  return ObjectBuilder(style).build(root);
}

}  // namespace lamina::python
