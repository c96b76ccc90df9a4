#include "value/expression.hpp"

#include "value/build.hpp"
#include "value/failure.hpp"

namespace lamina {
namespace {

constexpr std::string_view fact_prefix = "fact:";

Reference parse_reference(std::string_view text, const Origin& origin) {
  const bool is_fact = text.starts_with(fact_prefix);
  if (is_fact) text.remove_prefix(fact_prefix.size());
  return {parse_key_path(text, origin), is_fact};
}

}  // namespace

Expression parse_ref(std::string_view text, const Origin& origin) {
  return {{{"", parse_reference(text, origin)}}};
}

Expression parse_format(std::string_view text, const Origin& origin) {
  Expression expression;
  std::string literal;
  while (!text.empty()) {
    if (text.starts_with("$${")) {
      literal += "${";
      text.remove_prefix(3);
    } else if (text.starts_with("${")) {
      const std::size_t end = find_outside_quotes(text, '}');
      if (end == std::string_view::npos)
        fail("a `${` is not closed", {origin}, "write `$${` for a literal `${`");
      check_limits(expression.parts.size(), 0, 0, origin);
      expression.parts.push_back(
          {std::exchange(literal, {}), parse_reference(text.substr(2, end - 2), origin)});
      text.remove_prefix(end + 1);
    } else {
      literal += text.front();
      text.remove_prefix(1);
    }
  }
  if (!literal.empty()) expression.parts.push_back({std::move(literal)});
  return expression;
}

std::string to_string(const Reference& reference) {
  return std::string(reference.is_fact ? fact_prefix : "") + to_string(reference.path);
}

}  // namespace lamina
