#include "frontends/ansible/jinja.hpp"

#include <algorithm>

#include "frontends/ansible/text.hpp"

namespace lamina::ansible {
namespace {

std::string_view take_word(std::string_view& rest) {
  const std::string_view word =
      rest.substr(0, std::find_if_not(rest.begin(), rest.end(), is_name_byte) - rest.begin());
  rest.remove_prefix(word.size());
  return word;
}

std::string_view take_quoted(std::string_view& rest) {
  std::size_t end = 1;
  while (end < rest.size() && rest[end] != rest[0]) end += rest[end] == '\\' ? 2 : 1;
  const std::string_view inside = rest.substr(1, end - 1);
  rest.remove_prefix(std::min(end + 1, rest.size()));
  return inside;
}

/// `.port` and `['port']`, after a variable's name.
KeyPath take_path(std::string_view name, std::string_view& rest) {
  KeyPath path{{std::string(name)}};
  while (rest.starts_with('.') || rest.starts_with("['") || rest.starts_with("[\"")) {
    const bool is_dotted = rest[0] == '.';
    rest.remove_prefix(1);
    path.push_back({std::string(is_dotted ? take_word(rest) : take_quoted(rest))});
    if (!is_dotted && rest.starts_with(']')) rest.remove_prefix(1);
  }
  return path;
}

/// Up to `closer`.
void add_names(std::string_view& rest, std::string_view closer, std::vector<KeyPath>& names) {
  bool is_operand = true;  // no `|`, `.` or `is` comes before it
  for (rest = strip(rest); !rest.empty() && !rest.starts_with(closer); rest = strip(rest)) {
    if (rest[0] == '"' || rest[0] == '\'') {
      take_quoted(rest);
    } else if (const std::string_view word = take_word(rest); word.empty()) {
      is_operand = rest[0] != '|' && rest[0] != '.';
      rest.remove_prefix(1);
    } else if (word != "not") {
      const bool is_no_variable = rest.starts_with('(') || (rest.starts_with('=') && !rest.starts_with("=="));
      if (is_operand && !is_no_variable) names.push_back(take_path(word, rest));
      is_operand = word != "is";
    }
  }
}

}  // namespace

std::vector<KeyPath> jinja_names(std::string_view text) {
  std::vector<KeyPath> names;
  for (std::size_t open = text.find('{'); open != std::string_view::npos; open = text.find('{')) {
    text.remove_prefix(open + 1);
    if (!text.starts_with('{') && !text.starts_with('%')) continue;
    const std::string_view closer = text[0] == '{' ? "}}" : "%}";
    text.remove_prefix(1);
    add_names(text, closer, names);
  }
  return names;
}

}  // namespace lamina::ansible
