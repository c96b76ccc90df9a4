#include "read/glob.hpp"

#include <cwctype>
#include <optional>
#include <string>

#include "value/utf8.hpp"

namespace lamina {
namespace {

// UTF-8 sorts as its code points do, so characters can be compared as bytes.
std::string_view take_character(std::string_view& text) {
  const std::string_view character = text.substr(0, step_forward(text, 0, 1));
  text.remove_prefix(character.size());
  return character;
}

std::string_view take_literal(std::string_view& glob, bool is_shell) {
  if (is_shell && glob.size() > 1 && glob.front() == '\\') glob.remove_prefix(1);
  return take_character(glob);
}

// Nothing, with `glob` unchanged, if the bracket is not closed.
std::optional<bool> take_set(std::string_view& glob, std::string_view character, bool is_shell) {
  std::string_view rest = glob.substr(1);
  const bool negated = rest.starts_with('!') || (is_shell && rest.starts_with('^'));
  if (negated) rest.remove_prefix(1);
  bool found = false;
  for (bool is_first = true; !rest.empty(); is_first = false) {
    if (!is_first && rest.front() == ']') {
      glob = rest.substr(1);
      return found != negated;
    }
    if (const auto end = is_shell && rest.starts_with("[:") ? rest.find(":]", 2) : std::string_view::npos;
        end != std::string_view::npos) {
      const std::wctype_t type = std::wctype(std::string(rest.substr(2, end - 2)).c_str());
      found |=
          character.size() == 1 && std::iswctype(static_cast<unsigned char>(character.front()), type) != 0;
      rest.remove_prefix(end + 2);
      continue;
    }
    const std::string_view low = take_literal(rest, is_shell);
    std::string_view high = low;
    if (rest.size() > 1 && rest[0] == '-' && rest[1] != ']') {
      rest.remove_prefix(1);
      high = take_literal(rest, is_shell);
    }
    found |= low <= character && character <= high;
  }
  return std::nullopt;
}

bool take_match(std::string_view& glob, std::string_view character, bool is_shell) {
  if (glob.front() == '?') {
    glob.remove_prefix(1);
    return true;
  }
  if (glob.front() == '[') {
    if (const auto in_set = take_set(glob, character, is_shell)) return *in_set;
  }
  return take_literal(glob, is_shell) == character;
}

// Only the last star is ever tried again, so no glob takes exponential time.
bool matches_glob(std::string_view glob, std::string_view text, bool is_shell) {
  bool has_star = false;
  std::string_view glob_after_star;
  std::string_view text_after_star;
  while (!text.empty()) {
    if (glob.starts_with('*')) {
      has_star = true;
      glob_after_star = glob = glob.substr(1);
      text_after_star = text;
    } else if (glob.empty() || !take_match(glob, take_character(text), is_shell)) {
      if (!has_star) return false;
      take_character(text_after_star);
      glob = glob_after_star;
      text = text_after_star;
    }
  }
  return glob.find_first_not_of('*') == std::string_view::npos;
}

}  // namespace

bool matches_text(std::string_view glob, std::string_view text) { return matches_glob(glob, text, false); }

bool matches_file_name(std::string_view glob, std::string_view name) {
  if (name.starts_with('.') && !glob.starts_with('.') && !glob.starts_with("\\.")) return false;
  return matches_glob(glob, name, true);
}

}  // namespace lamina
