#include "frontends/hiera/convert.hpp"

#include <array>

#include "frontends/hiera/ruby.hpp"
#include "frontends/hiera/ruby_text.hpp"
#include "frontends/hiera/syntax.hpp"
#include "read/scalar.hpp"
#include "value/build.hpp"
#include "value/failure.hpp"
#include "value/format.hpp"

namespace lamina::hiera {
namespace {

/// The option is a type's name, or a list of that and arguments.
std::string_view target_type(const Node& convert_to) {
  const Node& name = convert_to.is_list() && convert_to.size != 0 ? *convert_to.items()[0] : convert_to;
  return is_string(name) ? strip(name.text()) : describe(name);
}

const Node* to_sensitive(Arena& arena, const Node& value) {
  Node* wrapped = shallow_copy(arena, value);
  wrapped->flags |= Flag::sensitive | Flag::secret | Flag::holds_marks;
  return wrapped;
}

const Node* to_array(Arena& arena, const Node& value, bool wrap) {
  if (is_array(value)) return &value;
  if (wrap) return make_list(arena, std::array{&value}, value.origin);
  if (!is_hash(value)) return nullptr;
  Draft pairs(arena, Kind::list, value.origin);
  for (const auto& [key, item] : value.entries())
    pairs.push_back(make_list(arena, std::array{key, item}, key->origin));
  return pairs.seal();
}

/// The same scalar as another kind, which keeps what it was made from.
const Node* respelled(Arena& arena, const Node& value, Kind kind, std::string_view text) {
  Node* result = make_scalar(arena, kind, text, value.origin);
  result->flags |= value.flags & (Flag::secret | Flag::holds_marks);
  if (value.expression() != nullptr) result->extra = value.extra;
  return result;
}

bool is_decimal(std::string_view text) {
  if (text.starts_with('-')) text.remove_prefix(1);
  return text == "0" ||
         (!text.empty() && text[0] != '0' && text.find_first_not_of("0123456789") == std::string_view::npos);
}

/// Null if lamina lacks the conversion.
const Node* to_type(Arena& arena, const Node& value, std::string_view type) {
  if (type == "Sensitive" || (type.starts_with("Sensitive[String") && value.kind == Kind::string))
    return to_sensitive(arena, value);
  if (type == "Array") return to_array(arena, value, false);
  if (value.has(Flag::sensitive)) return nullptr;
  const Kind kind = value.kind;
  if (type == "String") {
    if (kind == Kind::string) return &value;
    if (kind == Kind::integer || kind == Kind::boolean)
      return respelled(arena, value, Kind::string, ruby_text(value));
  } else if (type == "Integer" || type == "Numeric") {
    if (kind == Kind::integer || (kind == Kind::real && type == "Numeric")) return &value;
    if (kind == Kind::string && is_decimal(value.text()))
      return respelled(arena, value, Kind::integer, value.text());
  } else if (type == "Boolean") {
    if (kind == Kind::boolean) return &value;
    const std::string_view text = kind == Kind::string ? value.text() : "";
    if (text == "true" || text == "yes") return respelled(arena, value, Kind::boolean, "true");
    if (text == "false" || text == "no") return respelled(arena, value, Kind::boolean, "false");
  } else if ((type == "Float" && kind == Kind::real) || (type == "Hash" && kind == Kind::mapping)) {
    return &value;
  }
  return nullptr;
}

}  // namespace

bool is_sensitive_conversion(const Node& convert_to) {
  return target_type(convert_to).starts_with("Sensitive");
}

const Node* convert(Arena& arena, const Node& value, const Node& convert_to) {
  const std::string_view type = target_type(convert_to);
  const auto arguments = convert_to.is_list() && convert_to.size != 0 ? convert_to.items().subspan(1)
                                                                      : std::span<const Node* const>();
  const Node* result = nullptr;
  if (type == "Array" && arguments.size() == 1 && arguments[0]->kind == Kind::boolean) {
    result = to_array(arena, value, is_true(*arguments[0]));
  } else if (arguments.empty()) {
    result = to_type(arena, value, type);
  }
  if (result != nullptr) return result;
  fail(format("`convert_to` cannot make {} from {}", type, describe_type(value)),
       {{convert_to.origin}, {value.origin, "the value"}},
       "lamina has Sensitive, and the plain conversions to Array, String, Integer and Boolean");
}

}  // namespace lamina::hiera
