#include "write/yaml_scalar.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "read/ansible_tags.hpp"
#include "read/equality.hpp"
#include "read/scalar.hpp"
#include "write/escape.hpp"

namespace lamina {
namespace {

bool has_char(std::string_view text, char c) { return text.find(c) != std::string_view::npos; }
bool is_space_or_tab(char c) { return c == ' ' || c == '\t'; }

bool starts_with_document_marker(std::string_view text) {
  return (text.starts_with("---") || text.starts_with("...")) &&
         (text.size() == 3 || is_space_or_tab(text[3]));
}

bool starts_as_plain(std::string_view text, ScalarContext context) {
  if (has_char("-?:", text[0])) {
    if (context == ScalarContext::flow && text[0] != '-') return false;
    if (text.size() == 1 ? context != ScalarContext::key : is_space_or_tab(text[1])) return false;
  }
  const bool may_start_line = context == ScalarContext::key || context == ScalarContext::root;
  return !has_char(" \t,[]{}#&*!|>'\"%@`", text[0]) && !(may_start_line && starts_with_document_marker(text));
}

/// Whether a parser would take all of the printable text, unquoted, for one scalar.
bool is_valid_plain(std::string_view text, ScalarContext context) {
  if (text.empty() || !starts_as_plain(text, context) || is_space_or_tab(text.back())) return false;
  if (text.back() == ':' && context != ScalarContext::key) return false;
  if (context == ScalarContext::flow && text.find_first_of(",[]{}") != std::string_view::npos) return false;
  if (context == ScalarContext::flow && text.find(":?") != std::string_view::npos)
    return false;  // to libyaml
  return std::adjacent_find(text.begin(), text.end(), [](char c, char next) {
           return (c == ':' && is_space_or_tab(next)) || (next == '#' && is_space_or_tab(c));
         }) == text.end();
}

/// A typed tab stays as it is in a document, but reports show it.
std::string_view kept_controls(const Node& scalar, ScalarContext context) {
  return scalar.style == Style::made || context == ScalarContext::flow ? "" : "\t";
}

bool may_stay_plain(const Node& scalar, Dialect dialect, ScalarContext context) {
  const std::string_view text = scalar.text();
  if (!is_valid_plain(text, context) || !is_printable(text, kept_controls(scalar, context))) return false;
  if (!written_tag(scalar).empty()) return true;
  if (scalar.style == Style::made) return is_always_string(text) && is_really_string(text, dialect);
  if (context == ScalarContext::key && text == "<<") return false;
  return scalar.dialect == dialect ? classify_plain(text, dialect) == Kind::string
                                   : is_really_string(text, dialect);
}

void put_between(Buffer& out, char quote, std::string_view text) {
  out.put(quote);
  for (const char c : text) {
    if (c == quote) out.put(c);
    out.put(c);
  }
  out.put(quote);
}

void put_string(Buffer& out, const Node& scalar, Dialect dialect, ScalarContext context) {
  const std::string_view text = scalar.text();
  const std::string_view controls = kept_controls(scalar, context);
  const std::string_view typed = scalar.extra != nullptr ? scalar.extra->typed : std::string_view{};
  const bool is_double_quoted = scalar.style == Style::double_quoted;
  if (scalar.style <= Style::plain && may_stay_plain(scalar, dialect, context)) {
    out.put(text);
  } else if (scalar.style == Style::single_quoted && is_printable(text, controls)) {
    put_between(out, '\'', text);
  } else if (is_double_quoted && !typed.empty() && is_printable(typed, controls)) {
    out.put(typed);
  } else if (is_double_quoted && is_printable(text, controls) && !has_char(text, '"') &&
             !has_char(text, '\\')) {
    put_between(out, '"', text);
  } else {
    put_double_quoted(out, text);
  }
}

/// Whether a reader of the dialect finds the same null, boolean or number in the scalar's text.
bool keeps_value(const Node& scalar, Dialect dialect) {
  const bool is_tagged = !written_tag(scalar).empty();
  if (is_tagged && scalar.dialect == dialect && scalar.style != Style::made) return true;
  if (classify_plain(scalar.text(), dialect) != scalar.kind) return false;
  if (!scalar.is_number() || scalar.dialect == dialect || scalar.style == Style::made) return true;
  Node reread = scalar;
  reread.dialect = dialect;
  return value_key(reread) == value_key(scalar);
}

/// A null, boolean or number as every dialect reads it.
std::string common_spelling(const Node& scalar) {
  if (scalar.is_null()) return "null";
  if (scalar.kind == Kind::boolean) return is_true(scalar) ? "true" : "false";
  std::optional<std::string> number = json_number(scalar);
  if (!number) {
    const double value = to_double(scalar);
    if (std::isnan(value)) return ".nan";
    return value < 0 ? "-.inf" : ".inf";
  }
  // YAML 1.1 wants a point before an exponent, and a sign in it.
  if (const std::size_t mark = number->find_first_of("eE"); mark != std::string::npos) {
    if (!has_char("+-", (*number)[mark + 1])) number->insert(mark + 1, "+");
    if (!has_char(*number, '.')) number->insert(mark, ".0");
  }
  return *number;
}

void put_untagged(Buffer& out, const Node& scalar, Dialect dialect, ScalarContext context) {
  const bool is_tagged = !written_tag(scalar).empty();
  if (scalar.kind >= Kind::string || (is_tagged && keeps_value(scalar, dialect))) {
    put_string(out, scalar, dialect, context);
  } else if (scalar.size == 0 && context == ScalarContext::key) {
    out.put("\"\"");  // keys match by their text
  } else if (scalar.size != 0 && keeps_value(scalar, dialect) &&
             !(context == ScalarContext::flow && has_char(scalar.text(), ','))) {
    out.put(scalar.text());
  } else {
    out.put(common_spelling(scalar));
  }
}

}  // namespace

std::string_view written_tag(const Node& node) {
  if (node.extra != nullptr && !node.extra->layer_tag.empty()) return node.extra->layer_tag;
  switch (node.kind) {
    case Kind::ref:
      return "!ref";
    case Kind::format:
      return "!format";
    case Kind::required:
      return "!required";
    case Kind::deletion:
      return "!delete";
    default:
      // Ansible would take `!unsafe "1"` for a number, and there is no template in it to guard.
      if (node.tag() == unsafe_tag && classify_plain(node.text(), Dialect::ansible) != Kind::string)
        return {};
      return node.tag().starts_with("!!") || !ansible_json_key(node).empty() ? node.tag()
                                                                             : std::string_view{};
  }
}

void put_tag_and_space(Buffer& out, const Node& node) {
  const std::string_view tag = written_tag(node);
  out.put(tag);
  if (!tag.empty()) out.put(' ');
}

void put_yaml_scalar(Buffer& out, const Node& scalar, Dialect dialect, ScalarContext context) {
  std::string_view tag = written_tag(scalar);
  // Psych merges at a `<<` key even if it is quoted.
  if (context == ScalarContext::key && dialect == Dialect::puppet && scalar.text() == "<<") tag = "!!str";
  const bool is_empty = scalar.size == 0 && scalar.style <= Style::plain;
  if (is_empty && tag.empty() && scalar.is_null() && context == ScalarContext::value) return;
  if (!tag.empty()) {
    out.put(tag);
    const bool may_end = context == ScalarContext::value || context == ScalarContext::root;
    if (is_empty && (may_end || scalar.kind == Kind::deletion)) return;
    out.put(' ');
  }
  put_untagged(out, scalar, dialect, context);
}

bool suits_block(const Node& scalar) {
  const std::string_view text = scalar.text();
  const bool was_block = scalar.style == Style::literal || scalar.style == Style::folded;
  if (scalar.kind != Kind::string || !(was_block || (scalar.style == Style::made && has_char(text, '\n')))) {
    return false;
  }
  return text.find_first_not_of('\n') != std::string_view::npos && is_printable(text, "\t\n");
}

void put_block_header(Buffer& out, const Node& scalar) {
  put_tag_and_space(out, scalar);
  const std::string_view text = scalar.text();
  out.put('|');
  if (is_space_or_tab(text[text.find_first_not_of('\n')])) out.put('2');
  if (!text.ends_with('\n')) out.put('-');
  if (text.ends_with("\n\n")) out.put('+');
}

void put_block_lines(Buffer& out, std::string_view text, std::size_t indent) {
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    if (end > start) out.put_spaces(indent);
    out.put(text.substr(start, end - start));
    out.put('\n');
    start = end + 1;
  }
}

}  // namespace lamina
