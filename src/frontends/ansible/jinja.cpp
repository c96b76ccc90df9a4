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

/// The names in `('vars', 'a', 'b')`.
void add_looked_up(std::string_view call, std::vector<KeyPath>& names) {
  for (bool is_plugin = true; call.starts_with(is_plugin ? '(' : ','); is_plugin = false) {
    call = strip(call.substr(1));
    if (!call.starts_with('"') && !call.starts_with('\'')) return;
    const std::string_view argument = take_quoted(call);
    if (is_plugin && argument != "vars" && argument != "ansible.builtin.vars") return;
    if (!is_plugin) names.push_back({{std::string(argument)}});
    call = strip(call);
  }
}

/// What follows `hostvars`, less the host: `.port` of `[groups['db'][0]].port`.
std::string_view after_host(std::string_view rest) {
  constexpr std::size_t longest_host = 300;
  if (rest.starts_with('.')) {
    rest.remove_prefix(1);
    take_word(rest);
    return rest;
  }
  int depth = 0;
  for (std::size_t at = 0; at < std::min(rest.size(), longest_host); ++at) {
    depth += static_cast<int>(rest[at] == '[') - static_cast<int>(rest[at] == ']');
    if (depth <= 0) return rest.substr(at + 1);
  }
  return {};
}

/// The variable that a word and what follows it name in a roundabout way, if they do.
void add_indirect(std::string_view word, std::string_view rest, std::vector<KeyPath>& names) {
  if (word == "lookup" || word == "query" || word == "q") add_looked_up(rest, names);
  if (word != "hostvars" && word != "vars") return;
  if (word == "hostvars") rest = after_host(rest);
  const KeyPath path = take_path(word, rest);
  if (path.size() > 1) names.emplace_back(path.begin() + 1, path.end());
}

/// Up to `closer`.
void add_names(std::string_view& rest, std::string_view closer, bool of_any_host,
               std::vector<KeyPath>& names) {
  bool is_operand = true;  // no `|`, `.` or `is` comes before it
  for (rest = strip(rest); !rest.empty() && !rest.starts_with(closer); rest = strip(rest)) {
    if (rest[0] == '"' || rest[0] == '\'') {
      take_quoted(rest);
    } else if (const std::string_view word = take_word(rest); word.empty()) {
      is_operand = rest[0] != '|' && rest[0] != '.';
      rest.remove_prefix(1);
    } else if (word != "not") {
      const bool is_no_variable = rest.starts_with('(') || (rest.starts_with('=') && !rest.starts_with("=="));
      if (is_operand && (of_any_host || word != "hostvars")) add_indirect(word, rest, names);
      if (is_operand && !is_no_variable) names.push_back(take_path(word, rest));
      is_operand = word != "is";
    }
  }
}

}  // namespace

std::vector<KeyPath> jinja_names(std::string_view text, bool of_any_host) {
  std::vector<KeyPath> names;
  for (std::size_t open = text.find('{'); open != std::string_view::npos; open = text.find('{')) {
    text.remove_prefix(open + 1);
    if (!text.starts_with('{') && !text.starts_with('%')) continue;
    const std::string_view closer = text[0] == '{' ? "}}" : "%}";
    text.remove_prefix(1);
    add_names(text, closer, of_any_host, names);
  }
  return names;
}

}  // namespace lamina::ansible
