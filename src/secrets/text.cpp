#include "secrets/text.hpp"

#include <algorithm>
#include <array>

namespace lamina {
namespace {

constexpr std::size_t no_offset = std::string_view::npos;
constexpr std::string_view white_space = " \t\r\n";

bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }
bool is_small_letter(char c) { return c >= 'a' && c <= 'z'; }
bool is_decimal_digit(char c) { return c >= '0' && c <= '9'; }
bool is_word_letter(char c) {
  return is_capital(c) || is_small_letter(c) || static_cast<unsigned char>(c) >= 0x80;
}
bool is_name_character(char c) {
  return is_word_letter(c) || is_decimal_digit(c) || c == '_' || c == '-' || c == '.';
}

/// The `T` of `authToken` and of `APIToken`.
bool starts_camel_word(std::string_view name, std::size_t at) {
  if (!is_capital(name[at])) return false;
  return !is_capital(name[at - 1]) || (at + 1 < name.size() && is_small_letter(name[at + 1]));
}

/// `cased` is the name as written, to split at its capitals, or `lower` again, not to.
bool has_secret_word(std::string_view lower, std::string_view cased) {
  std::size_t words = 0;
  std::string_view word;
  for (std::size_t at = 0; at < lower.size();) {
    const std::size_t start = at++;
    if (!is_word_letter(lower[start])) continue;
    while (at < lower.size() && is_word_letter(lower[at]) && !starts_camel_word(cased, at)) ++at;
    word = lower.substr(start, at - start);
    if (word == "pass" || word == "token") return true;
    ++words;
  }
  return words > 1 && word == "key";
}

std::size_t find_or_end(std::string_view text, std::string_view any_of, std::size_t from) {
  return std::min(text.find_first_of(any_of, from), text.size());
}

std::size_t past_closing_quote(std::string_view text, std::size_t quote) {
  for (std::size_t at = quote + 1; at < text.size(); ++at) {
    if (text[at] == text[quote]) return at + 1;
    if (text[at] == '\\') ++at;
  }
  return text.size();
}

/// Where the next line that starts with `NAME=` does, less its line break.
std::size_t before_next_assignment(std::string_view text, std::size_t from) {
  for (std::size_t end = text.find('\n', from); end != no_offset; end = text.find('\n', end + 1)) {
    if (text.substr(end + 1).starts_with("export ")) return end;
    std::size_t at = end + 1;
    while (at < text.size() && is_name_character(text[at])) ++at;
    // Base64 ends in `=` too, but has nothing after it.
    const std::string_view rest = text.substr(at);
    if (rest.size() > 1 && rest[0] == '=' && rest[1] != '=' && rest[1] != '\n') return end;
  }
  return text.size() - (text.ends_with('\n') ? 1 : 0);
}

/// The value of the assignment whose name and value start there. One that fills its line may hold spaces.
std::size_t end_of_assigned_value(std::string_view text, std::size_t name, std::size_t value) {
  const bool quoted = value < text.size() && (text[value] == '"' || text[value] == '\'');
  const std::size_t from = quoted ? past_closing_quote(text, value) : value;
  if (name == 0) return before_next_assignment(text, from);
  const std::size_t previous = text.find_last_not_of(" \t", name - 1);
  if (previous == no_offset || text[previous] == '\n' || text.substr(0, previous + 1).ends_with("export")) {
    return find_or_end(text, "\r\n", from);
  }
  switch (text[previous]) {
    case '?':
    case '&':
      return find_or_end(text, "& \t\r\n", from);
    case ';':
      return find_or_end(text, ";\r\n", from);
    case '"':
    case '\'':
      if (previous + 1 == name) return find_or_end(text, text.substr(previous, 1), from);
      break;
    default:
      break;
  }
  return find_or_end(text, white_space, from);
}

void find_assignments(std::string_view text, std::vector<TextSpan>& spans) {
  for (std::size_t equals = text.find('='); equals != no_offset; equals = text.find('=', equals + 1)) {
    std::size_t name_end = equals;
    while (name_end > 0 && text[name_end - 1] == ' ') --name_end;
    std::size_t name = name_end;
    while (name > 0 && is_name_character(text[name - 1])) --name;
    if (!is_secret_name(text.substr(name, name_end - name))) continue;
    const std::size_t value = std::min(text.find_first_not_of(' ', equals + 1), text.size());
    const std::size_t end = end_of_assigned_value(text, name, value);
    spans.push_back({value, end});
    equals = std::max(equals, end - 1);
  }
}

/// A placeholder before a `=` may stand for a secret name.
void find_computed_assignments(std::string_view text, std::string_view opening,
                               std::vector<TextSpan>& spans) {
  for (std::size_t name = text.find(opening); name != no_offset;) {
    std::size_t end = find_or_end(text, "}", name);
    if (text.substr(end).starts_with("}=")) {
      spans.push_back({end + 2, end_of_assigned_value(text, name, end + 2)});
      end = spans.back().end;
    }
    name = text.find(opening, end);
  }
}

/// `rest` follows a URL's `://`. People leave `/`, `#` and `@` in passwords unescaped.
TextSpan password_of_url(std::string_view rest) {
  const std::size_t path = find_or_end(rest, "/?#", 0);
  const std::size_t colon = rest.find(':');
  if (colon >= path || rest.starts_with('[')) return {};
  const std::size_t at = rest.substr(0, find_or_end(rest, "/", 0)).rfind('@');
  if (at != no_offset) return at > colon ? TextSpan{colon + 1, at} : TextSpan{};
  const std::string_view port = rest.substr(colon + 1, path - colon - 1);
  const std::size_t late_at = rest.rfind('@');
  if (late_at == no_offset || (!port.empty() && std::all_of(port.begin(), port.end(), is_decimal_digit))) {
    return {};
  }
  return {colon + 1, late_at};
}

void find_url_passwords(std::string_view text, std::vector<TextSpan>& spans) {
  constexpr std::string_view mark = "://";
  for (std::size_t found = text.find(mark); found != no_offset;) {
    const std::size_t start = found + mark.size();
    found = text.find(mark, start);
    const std::string_view rest = text.substr(start, found - start);
    const TextSpan password = password_of_url(rest.substr(0, rest.find_first_of(white_space)));
    spans.push_back({start + password.begin, start + password.end});
  }
}

void find_private_keys(std::string_view text, std::vector<TextSpan>& spans) {
  constexpr std::string_view opening = "-----BEGIN ";
  constexpr std::string_view closing = "-----END ";
  constexpr std::string_view dashes = "-----";
  for (std::size_t begin = text.find(opening); begin != no_offset; begin = text.find(opening, begin + 1)) {
    const std::size_t label = begin + opening.size();
    if (text.substr(label, text.find(dashes, label) - label).find("PRIVATE KEY") == no_offset) continue;
    std::size_t end = text.find(closing, label);
    if (end != no_offset) end = text.find(dashes, end + closing.size());
    const bool is_last =
        end == no_offset || text.find_first_not_of(white_space, end + dashes.size()) == no_offset;
    spans.push_back({begin, is_last ? text.size() : end + dashes.size()});
    begin = spans.back().end - 1;
  }
}

// `eyaml edit` shows plain text as `DEC::PKCS7[text]!` or `DEC(1)::PKCS7[text]!`, which may get saved.
void find_decrypted(std::string_view text, std::vector<TextSpan>& spans) {
  const std::size_t begin = std::min(text.find("DEC::"), text.find("DEC("));
  const std::size_t end = text.rfind("]!");
  if (begin < end && end != no_offset) spans.push_back({begin, end + 2});
}

void find_encrypted(std::string_view text, std::vector<TextSpan>& spans) {
  constexpr std::string_view opening = "ENC[";
  for (std::size_t begin = text.find(opening); begin != no_offset; begin = text.find(opening, begin + 1)) {
    spans.push_back({begin, std::min(find_or_end(text, "]", begin) + 1, text.size())});
    begin = spans.back().end - 1;
  }
}

}  // namespace

bool is_secret_name(std::string_view name) {
  static constexpr std::array<std::string_view, 6> parts{"password", "passwd",     "passphrase",
                                                         "secret",   "credential", "apikey"};
  std::string lower(name);
  for (char& c : lower) c = is_capital(c) ? static_cast<char>(c - 'A' + 'a') : c;
  return std::any_of(parts.begin(), parts.end(), [&](auto part) { return lower.find(part) != no_offset; }) ||
         has_secret_word(lower, name) || (lower != name && has_secret_word(lower, lower));
}

std::vector<TextSpan> find_secrets(std::string_view text) {
  std::vector<TextSpan> spans;
  find_assignments(text, spans);
  find_computed_assignments(text, "%{", spans);
  find_url_passwords(text, spans);
  find_private_keys(text, spans);
  find_encrypted(text, spans);
  find_decrypted(text, spans);
  return join_spans(std::move(spans));
}

std::vector<TextSpan> find_secrets_in_template(std::string_view text) {
  std::vector<TextSpan> spans = find_secrets(text);
  find_computed_assignments(text, "${", spans);
  std::erase_if(spans, [&](TextSpan span) {
    return text.substr(span.begin).starts_with("${") && text.find('}', span.begin) == span.end - 1;
  });
  return join_spans(std::move(spans));
}

std::vector<TextSpan> join_spans(std::vector<TextSpan> spans) {
  std::sort(spans.begin(), spans.end(), [](TextSpan a, TextSpan b) { return a.begin < b.begin; });
  std::vector<TextSpan> joined;
  for (const TextSpan span : spans) {
    if (span.begin >= span.end) continue;
    if (!joined.empty() && span.begin <= joined.back().end) {
      joined.back().end = std::max(joined.back().end, span.end);
    } else {
      joined.push_back(span);
    }
  }
  return joined;
}

std::string hide_spans(std::string_view text, std::vector<TextSpan> spans) {
  std::string result;
  std::size_t done = 0;
  for (const TextSpan span : join_spans(std::move(spans))) {
    result.append(text.substr(done, span.begin - done)).append(hidden_text);
    done = span.end;
  }
  return result.append(text.substr(done));
}

}  // namespace lamina
