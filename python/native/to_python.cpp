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

  /// Whether the caller must now enable it.
  bool hand_over() { return std::exchange(was_enabled_, false); }

 private:
  bool was_enabled_ = PyGC_Disable() != 0;
};

/// A list or a dict that many hosts have, or nearly. Copying it and setting what differs is several times as
/// fast as filling a new one, and touches none of the values that are the same.
struct Mould {
  struct Slot {
    const Node* key;
    const Node* value;  ///< null if each copy needs its own
    nb::object key_object;
    Mould* inner = nullptr;  ///< the last that fitted here
  };

  nb::object object;
  std::vector<Slot> slots;
  bool is_list = false;
  const Node* first_item = nullptr;

  /// A merge keeps the lower mapping's keys, and adds to their end.
  [[nodiscard]] bool fits(const Node& node) const {
    if (!object.is_valid() || node.is_list() != is_list || node.size < slots.size()) return false;
    if (is_list) return node.size == slots.size() && node.child(0) == first_item;
    return std::ranges::equal(slots, node.entries().first(slots.size()), {}, &Slot::key, &Entry::key);
  }
};

class ObjectBuilder {
 public:
  explicit ObjectBuilder(const PythonStyle& style) : style_(style) {}

  nb::object build(const Node& node) {
    Mould* none = nullptr;
    return build(node, none);
  }

  nb::object unfinished;  ///< the outermost dict, if a signal has stopped the work

 private:
  nb::object build(const Node& node, Mould*& likely) {
    if (node.is_collection()) return tagged(node, collection(node, likely));
    // Scalars are immutable, so hosts that share one may share its object. So may the aliases of a long
    // text, which can take four bytes a character in Python.
    constexpr std::size_t long_text = 256;
    const bool is_long = node.kind == Kind::string && node.size >= long_text;
    if (node.arena == 0 && !is_long) return tagged(node, scalar(node));
    nb::object& shared = is_long ? texts_[{node.data, node.size}] : scalars_[&node];
    if (!shared.is_valid()) shared = scalar(node);
    return tagged(node, shared);
  }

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

  nb::object collection(const Node& node, Mould*& likely) {
    constexpr std::size_t between_signals = 4096;
    if (++collections_ % between_signals == 0 && PyErr_CheckSignals() != 0) {
      unfinished = nb::dict();
      throw nb::python_error();
    }
    if (likely == nullptr || !likely->fits(node)) likely = mould_for(node);
    if (likely != nullptr) return cast(*likely, node);
    return node.is_list() ? list(node) : mapping(node);
  }

  /// Null the first time, and for what no other host can have.
  Mould* mould_for(const Node& node) {
    if (node.size == 0 || style_.like_borgmatic) return nullptr;
    const Node* first = node.is_list() ? node.child(0) : node.entries().front().key;
    if (first->arena == 0) return nullptr;
    const auto [entry, is_first] = moulds_.try_emplace({first, node.size});
    Mould& mould = entry->second;
    if (!is_first && !mould.object.is_valid()) mould = make_mould(node);
    return mould.fits(node) ? &mould : nullptr;
  }

  Mould make_mould(const Node& node) {
    Mould mould{
        node.is_list() ? nb::object(nb::list()) : nb::object(nb::dict()), {}, node.is_list(), node.child(0)};
    for (std::size_t at = 0; at < node.size; ++at) {
      const Node* value = node.child(at);
      if (value->is_collection() || !value->tag().empty()) value = nullptr;
      const nb::object item = value != nullptr ? build(*value) : nb::none();
      if (mould.is_list) {
        nb::borrow<nb::list>(mould.object).append(item);
        mould.slots.push_back({nullptr, value});
      } else {
        const Node& key = *node.entries()[at].key;
        mould.slots.push_back({&key, value, add_entry(mould.object, key, item)});
      }
    }
    return mould;
  }

  nb::object cast(Mould& mould, const Node& node) {
    PyObject* original = mould.object.ptr();
    nb::object copy =
        checked(mould.is_list ? PyList_GetSlice(original, 0, PY_SSIZE_T_MAX) : PyDict_Copy(original));
    for (std::size_t at = 0; at < mould.slots.size(); ++at) {
      Mould::Slot& slot = mould.slots[at];
      if (node.child(at) == slot.value) continue;
      const nb::object value = build(*node.child(at), slot.inner);
      if (mould.is_list) {
        copy[at] = value;
      } else {
        set_item(copy, slot.key_object, value);
      }
    }
    for (std::size_t at = mould.slots.size(); at < node.size; ++at)
      add_entry(copy, *node.entries()[at].key, build(*node.child(at)));
    return copy;
  }

  /// Gives the key's object.
  nb::object add_entry(nb::handle dict, const Node& key, nb::handle value) {
    const Py_ssize_t size = PyDict_Size(dict.ptr());
    nb::object name = build(key);
    set_item(dict, name, value);
    if (PyDict_Size(dict.ptr()) == size)
      fail(format("in Python, the key `{}` equals another key of its mapping", key.text()), {key.origin},
           "quote one of them");
    return name;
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
    try {
      for (const auto& [key, value] : entries) add_entry(result, *key, build(*value));
    } catch (const nb::python_error&) {
      if (unfinished.is_valid()) unfinished = result;
      throw;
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
  std::map<std::pair<const Node*, std::size_t>, Mould> moulds_;  ///< by first key or item, and size
  std::size_t collections_ = 0;
  std::map<std::pair<const void*, std::size_t>, nb::object> texts_;
};

}  // namespace

nb::object to_python(const Node& root, const PythonStyle& style) {
  CollectorPause pause;
  ObjectBuilder builder(style);
  try {
    return builder.build(root);
  } catch (const nb::python_error&) {
    if (builder.unfinished.is_valid())
      nb::module_::import_("lamina._request").attr("discard")(builder.unfinished, pause.hand_over());
    throw;
  }
}

}  // namespace lamina::python
