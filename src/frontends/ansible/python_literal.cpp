#include "frontends/ansible/python_literal.hpp"

#include <rapidjson/encodings.h>
#include <rapidjson/stringbuffer.h>

#include <algorithm>
#include <charconv>
#include <set>
#include <vector>

#include "read/equality.hpp"
#include "read/scalar.hpp"
#include "read/scalar/cursor.hpp"
#include "read/scalar/numeral.hpp"
#include "read/tree_builder.hpp"
#include "value/build.hpp"
#include "value/failure.hpp"
#include "value/text.hpp"

namespace lamina::ansible {
namespace {

constexpr std::size_t most_open_brackets = 200;  // Python's own limit

/// Each step returns null if the text is no literal. Most values are none, so that is not an exception.
class LiteralReader {
 public:
  LiteralReader(Arena& arena, std::string_view text, const Origin& origin)
      : arena_(arena), rest_(text), origin_(origin) {}

  const Node* whole() {
    const Node* value = sequence('\0');
    if (value != nullptr && refusal_ != nullptr) fail(refusal_, {origin_}, "quote it to make it a string");
    return value;
  }

  Node* scalar(Kind kind, std::string_view text) {
    Node* node = make_scalar(arena_, kind, text, origin_);
    node->dialect = Dialect::ansible;
    inherit_secrecy(*node);
    return node;
  }

 private:
  /// The next character that is not a space; NUL at the end and at a comment.
  char peek() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\f"), rest_.size()));
    return rest_.empty() || rest_[0] == '#' ? '\0' : rest_[0];
  }

  bool take(char wanted) {
    if (peek() != wanted) return false;
    if (wanted != '\0') rest_.remove_prefix(1);
    return true;
  }

  bool take(std::string_view word) {
    const bool is_there = rest_.starts_with(word);
    if (is_there) rest_.remove_prefix(word.size());
    return is_there;
  }

  /// Items up to `closer`. One item without a comma is no tuple.
  const Node* sequence(char closer) {
    std::vector<const Node*> items;
    bool has_comma = false;
    while (!take(closer)) {
      if (!items.empty() && !has_comma) return nullptr;
      if (items.emplace_back(value()) == nullptr) return nullptr;
      has_comma = take(',');
    }
    if (closer != ']' && items.size() == 1 && !has_comma) return items.front();
    return closer == '\0' && items.empty() ? nullptr : make_list(arena_, items, origin_);
  }

  const Node* dictionary_or_set() {
    std::vector<Entry> entries;
    for (bool has_comma = true; !take('}'); has_comma = take(',')) {
      Entry& entry = entries.emplace_back(Entry{has_comma ? value() : nullptr, nullptr});
      if (entry.key == nullptr || (take(':') && (entry.value = value()) == nullptr)) return nullptr;
      if ((entry.value == nullptr) != (entries.front().value == nullptr)) return nullptr;
      if (!entry.key->is_scalar())
        refusal_ = "Ansible reads this value as Python, and fails at what its braces hold";
    }
    if (refusal_ != nullptr) return make_list(arena_, {});
    if (!entries.empty() && entries.front().value == nullptr) return set_of(entries);
    Draft mapping(arena_, Kind::mapping, origin_);
    for (const auto& [key, value] : entries) mapping.set(make_key(arena_, json_key(*key), origin_), value);
    return mapping.seal();
  }

  /// Python's order is that of the hashes: rising for small integers, and random for strings.
  const Node* set_of(const std::vector<Entry>& entries) {
    std::set<std::string> seen;
    std::vector<const Node*> items;
    for (const Entry& entry : entries) {
      if (seen.insert(value_key(*entry.key)).second) items.push_back(entry.key);
    }
    if (std::ranges::all_of(items, [](const Node* item) { return item->is_number(); })) {
      std::sort(items.begin(), items.end(),
                [](const Node* one, const Node* other) { return to_double(*one) < to_double(*other); });
    }
    return make_list(arena_, items, origin_);
  }

  const Node* value() {
    const char first = peek();
    if (first == '(' || first == '[' || first == '{') {
      if (++depth_ > most_open_brackets) return nullptr;
      rest_.remove_prefix(1);
      const Node* inside = first == '{' ? dictionary_or_set() : sequence(first == '(' ? ')' : ']');
      --depth_;
      return inside;
    }
    if (take("True")) return scalar(Kind::boolean, "true");
    if (take("False")) return scalar(Kind::boolean, "false");
    if (take("None")) return scalar(Kind::null, "null");
    if (take("...")) return scalar(Kind::string, "...");
    if (take("set()")) return make_list(arena_, {}, origin_);
    if (take('-')) return number("-");
    if (take('+') || first == '.' || is_decimal_digit(first)) return number("");
    return strings();
  }

  /// Digits, with single underscores between them.
  bool take_digits(std::string_view digits = "0123456789") {
    const auto is_digit_at = [&](std::size_t at) {
      return at < rest_.size() && digits.find(rest_[at]) != std::string_view::npos;
    };
    if (!is_digit_at(0)) return false;
    while (is_digit_at(0) || (rest_.starts_with('_') && is_digit_at(1))) rest_.remove_prefix(1);
    return true;
  }

  const Node* number(std::string text) {
    peek();
    const std::string_view start = rest_;
    Kind kind = Kind::integer;
    if (const char* digits = take("0x") || take("0X")   ? "0123456789abcdefABCDEF"
                             : take("0o") || take("0O") ? "01234567"
                             : take("0b") || take("0B") ? "01"
                                                        : nullptr) {
      take("_");
      if (!take_digits(digits)) return nullptr;
    } else {
      const bool has_whole = take_digits();
      if (take(".")) kind = Kind::real;
      if (!(kind == Kind::real && take_digits()) && !has_whole) return nullptr;
      if (take("e") || take("E")) {
        kind = Kind::real;
        if (!take("+")) take("-");
        if (!take_digits()) return nullptr;
      }
      const std::string_view body = start.substr(0, start.size() - rest_.size());
      const bool is_zero = body.find_first_not_of("0_") == std::string_view::npos;
      if (kind == Kind::integer && body[0] == '0' && !is_zero) return nullptr;
      if (kind == Kind::integer && is_zero) return scalar(kind, "0");
      if (!has_whole) text += '0';
    }
    text += in_lower_case(replaced(start.substr(0, start.size() - rest_.size()), "_", ""));
    // What is left is a number of YAML 1.2 too.
    return scalar(kind, json_number(*make_scalar(arena_, kind, text, origin_)).value_or(text));
  }

  /// One string, or several side by side.
  const Node* strings() {
    rapidjson::StringBuffer text;
    int count = 0;
    for (; peek() != '\0'; ++count) {
      const std::size_t quote = rest_.substr(0, 3).find_first_of("'\"");
      const auto is_prefix = [&](std::string_view prefix) {
        return equals_in_any_case(rest_.substr(0, quote), prefix);
      };
      const bool is_raw = is_prefix("r") || is_prefix("br") || is_prefix("rb");
      if (quote == std::string_view::npos || !(is_raw || quote == 0 || is_prefix("u") || is_prefix("b")))
        break;
      rest_.remove_prefix(quote);
      if (!quoted(text, is_raw)) return nullptr;
    }
    return count > 0 ? scalar(Kind::string, {text.GetString(), text.GetSize()}) : nullptr;
  }

  bool quoted(rapidjson::StringBuffer& text, bool is_raw) {
    const std::string_view quote =
        rest_.substr(0, rest_.starts_with("'''") || rest_.starts_with(R"(""")") ? 3 : 1);
    for (take(quote); !take(quote);) {
      const bool is_escape = take("\\");
      if (rest_.empty()) return false;
      if (is_escape && !is_raw) {
        if (!escape(text)) return false;
        continue;
      }
      if (is_escape) text.Put('\\');
      text.Put(rest_[0]);
      rest_.remove_prefix(1);
    }
    return true;
  }

  /// What follows a backslash.
  bool escape(rapidjson::StringBuffer& text) {
    constexpr std::string_view letters = "\\'\"abfnrtv";
    constexpr std::string_view meanings = "\\'\"\a\b\f\n\r\t\v";
    if (const std::size_t at = letters.find(rest_[0]); at != std::string_view::npos) {
      text.Put(meanings[at]);
      rest_.remove_prefix(1);
      return true;
    }
    if (take("N")) {
      refusal_ = "lamina cannot look up a character by its name; write the character itself";
      return take("{");
    }
    const std::size_t hex_digits = take("x") ? 2 : take("u") ? 4 : take("U") ? 8 : 0;
    const std::string_view digits = rest_.substr(0, hex_digits > 0 ? hex_digits : 3);
    unsigned code = 0;
    const char* end =
        std::from_chars(digits.data(), digits.data() + digits.size(), code, hex_digits > 0 ? 16 : 8).ptr;
    const auto length = static_cast<std::size_t>(end - digits.data());
    if (length < hex_digits || code > 0x10FFFF) return false;
    if (code >= 0xD800 && code <= 0xDFFF) refusal_ = "this value holds half of a surrogate pair";
    rapidjson::UTF8<>::Encode(text, length > 0 ? code : '\\');  // An unknown escape keeps its backslash.
    rest_.remove_prefix(length);
    return true;
  }

  Arena& arena_;
  std::string_view rest_;
  Origin origin_;
  std::size_t depth_ = 0;
  const char* refusal_ = nullptr;  ///< counts only if all the text turns out to be a literal
};

}  // namespace

const Node* read_python_literal(Arena& arena, std::string_view text, const Origin& origin) {
  LiteralReader reader(arena, text, origin);
  const Node* literal = text.find('\0') == std::string_view::npos ? reader.whole() : nullptr;
  return literal != nullptr ? literal : reader.scalar(Kind::string, text);
}

}  // namespace lamina::ansible
