#include <cmath>
#include <unordered_map>

#include "convert.hpp"
#include "value/build.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"
#include "value/key_path.hpp"

namespace lamina::python {
namespace {

class TreeBuilder {
 public:
  TreeBuilder(Arena& arena, Origin origin) : arena_(arena), origin_(origin) {}

  const Node* build(nb::handle object) {
    if (const auto seen = seen_.find(object.ptr()); seen != seen_.end()) {
      if (seen->second.node == nullptr) refuse("holds itself");
      return seen->second.node;
    }
    // Only a large string is worth sharing.
    constexpr Py_ssize_t large = 256;
    if (!PyUnicode_Check(object.ptr()) || PyUnicode_GetLength(object.ptr()) < large) {
      if (const Node* node = scalar(object)) return node;
    }

    Seen& seen = seen_.emplace(object.ptr(), Seen{nb::borrow(object)}).first->second;
    check_limits(0, 0, path_.size(), origin_);
    const Node* node = compound(object);
    check_limits(*node);
    return seen.node = node;
  }

 private:
  /// Data may share its parts, and so does the tree: expanding them could take exponential time.
  struct Seen {
    nb::object object;           ///< held, so that no other gets its address
    const Node* node = nullptr;  ///< null until it is built
  };

  /// Null unless the object is None, a bool, an int, a float or a str.
  Node* scalar(nb::handle object) {
    PyObject* raw = object.ptr();
    if (raw == Py_None) return make_scalar(arena_, Kind::null, "null", origin_);
    if (PyBool_Check(raw))
      return make_scalar(arena_, Kind::boolean, raw == Py_True ? "true" : "false", origin_);
    if (PyUnicode_Check(raw)) return make_text(Kind::string, object);
    if (PyLong_Check(raw)) return make_text(Kind::integer, digits(PyLong_Type, object));
    if (!PyFloat_Check(raw)) return nullptr;
    const double number = PyFloat_AsDouble(raw);
    if (std::isnan(number)) return make_scalar(arena_, Kind::real, ".nan", origin_);
    if (std::isinf(number)) return make_scalar(arena_, Kind::real, number > 0 ? ".inf" : "-.inf", origin_);
    return make_text(Kind::real, digits(PyFloat_Type, object));
  }

  /// The base type's own repr, since that of a subclass such as IntEnum is no number.
  nb::object digits(const PyTypeObject& type, nb::handle number) const {
    try {
      return checked(type.tp_repr(number.ptr()));
    } catch (const nb::python_error& error) {
      if (!error.matches(PyExc_ValueError)) throw;
      refuse("has more digits than Python's limit, sys.get_int_max_str_digits()");
    }
  }

  Node* make_text(Kind kind, nb::handle string) {
    // Encoding makes a copy, so the characters are counted first.
    check_limits(0, bytes_ + nb::len(string), 0, origin_);
    const std::string_view text = utf8(string);
    count(0, text.size());
    return make_scalar(arena_, kind, text, origin_);
  }

  /// Counts what is about to be copied, so that data far past the limits costs no more than they allow.
  void count(std::size_t values, std::size_t bytes) {
    values_ += values;
    bytes_ += bytes;
    check_limits(values_, bytes_, 0, origin_);
  }

  Node* compound(nb::handle object) {
    if (Node* node = scalar(object)) return node;
    if (PyDict_CheckExact(object.ptr())) return mapping(object);
    if (PyList_CheckExact(object.ptr())) return list(object);

    // A `range` takes no memory until it is made a list.
    const std::size_t length = nb::len_hint(object);
    const bool is_bytes = PyObject_CheckBuffer(object.ptr()) != 0;
    check_limits(is_bytes ? 0 : length, is_bytes ? length : 0, 0, origin_);
    const nb::object represented = nb::module_::import_("lamina._tags").attr("represent")(object);
    if (represented.is_none())
      refuse(format("is a `{}`, which YAML cannot hold", Py_TYPE(object.ptr())->tp_name));
    Node* node = compound(represented[1]);
    if (const std::string_view tag = utf8(represented[0]); !tag.empty())
      edit_extra(arena_, *node).tag = arena_.copy(tag);
    return node;
  }

  // Both work on a copy, since `represent` lets other threads run, which might change the original.
  Node* list(nb::handle object) {
    count(nb::len(object), 0);
    Draft draft(arena_, Kind::list, origin_, nb::len(object));
    std::size_t index = 0;
    for (const nb::handle item : nb::tuple(object)) {
      path_.push_back({.index = index++});
      draft.push_back(build(item));
      path_.pop_back();
    }
    return draft.seal();
  }

  Node* mapping(nb::handle object) {
    count(nb::len(object), 0);
    Draft draft(arena_, Kind::mapping, origin_, nb::len(object));
    const nb::object copy = checked(PyDict_Copy(object.ptr()));
    for (const auto& [name, value] : nb::borrow<nb::dict>(copy)) {
      Node* key = shallow_copy(arena_, *build(name));
      if (!key->is_scalar()) refuse("has a key that is not a scalar");
      key->hash = hash_key(key->text());
      path_.push_back({.key = std::string(key->text())});
      if (draft.find(*key) != nullptr) refuse("is given twice, since keys match by their text");
      draft.add(key, build(value));
      path_.pop_back();
    }
    return draft.seal();
  }

  /// Valid as long as the string is.
  std::string_view utf8(nb::handle string) const {
    Py_ssize_t size = 0;
    const char* text = PyUnicode_AsUTF8AndSize(string.ptr(), &size);
    if (text == nullptr) {
      PyErr_Clear();
      refuse("has a surrogate, which UTF-8 cannot hold");
    }
    return {text, static_cast<std::size_t>(size)};
  }

  [[noreturn]] void refuse(std::string_view fault) const {
    fail(format("`{}` {}", to_string(path_), fault), {origin_});
  }

  Arena& arena_;
  Origin origin_;
  KeyPath path_;
  std::size_t values_ = 0;
  std::size_t bytes_ = 0;
  std::unordered_map<PyObject*, Seen> seen_;
};

}  // namespace

Tree from_python(nb::handle data, std::string name) {
  const auto source = std::make_shared<Source>();
  source->name = std::move(name);
  const auto arena = std::make_shared<Arena>();
  arena->keep(source);
  return {TreeBuilder(*arena, {source.get()}).build(data), arena};
}

}  // namespace lamina::python
