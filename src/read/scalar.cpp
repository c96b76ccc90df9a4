#include "read/scalar.hpp"

#include <algorithm>
#include <array>

#include "read/scalar/numeral.hpp"
#include "value/failure.hpp"

namespace lamina {
namespace {

constexpr auto dialect_names =
    std::to_array<std::string_view>({"yaml", "borgmatic", "salt", "puppet", "ansible", "helm"});
/// The readers that a project of unknown purpose may be meant for. `borgmatic` reads scalars as `yaml` does.
constexpr std::array scalar_readers = {Dialect::yaml, Dialect::salt, Dialect::puppet};

/// What a text may be besides a string, by its first byte.
enum class Lead : std::uint8_t { string, word, number };

constexpr std::array<Lead, 256> leads = [] {
  std::array<Lead, 256> table{};
  for (const unsigned char c : std::string_view("~nNtTfFyYoO")) table[c] = Lead::word;
  for (const unsigned char c : std::string_view("0123456789+-.")) table[c] = Lead::number;
  return table;
}();

Lead lead_of(std::string_view text) {
  constexpr std::size_t longest_word = 6;
  if (text.empty()) return Lead::word;
  const Lead lead = leads[static_cast<unsigned char>(text[0])];
  return lead == Lead::word && text.size() > longest_word ? Lead::string : lead;
}

/// Psych takes a word in any case; the others take `word`, `Word` and `WORD`.
bool spells_word(std::string_view text, std::string_view word, Dialect dialect) {
  if (!equals_in_any_case(text, word)) return false;
  return dialect == Dialect::puppet || text.substr(1) == word.substr(1) ||
         std::all_of(text.begin(), text.end(), [](char c) { return c <= 'Z'; });
}

bool spells_null(std::string_view text, Dialect dialect) {
  return text.empty() || text == "~" || spells_word(text, "null", dialect);
}

std::optional<bool> read_y_or_n(std::string_view text) {
  if (equals_in_any_case(text, "y")) return true;
  if (equals_in_any_case(text, "n")) return false;
  return std::nullopt;
}

/// With `!!bool`, most readers take any case, and ruamel.yaml takes `y` and `n` too.
std::optional<bool> read_tagged_boolean(std::string_view text) {
  return text.size() == 1 ? read_y_or_n(text) : read_boolean(text, Dialect::puppet);
}

}  // namespace

Kind classify_plain(std::string_view text, Dialect dialect) {
  const Lead lead = lead_of(text);
  if (lead == Lead::string) return Kind::string;
  if (lead == Lead::number) return scan_numeral(text, dialect).kind();
  if (spells_null(text, dialect)) return Kind::null;
  return read_boolean(text, dialect) ? Kind::boolean : Kind::string;
}

bool can_read_as(Kind kind, std::string_view text, Dialect dialect) {
  if (kind == Kind::boolean) {
    if (dialect == Dialect::helm) return read_boolean(text, dialect).has_value();
    const bool is_ruamel = dialect == Dialect::yaml || dialect == Dialect::borgmatic;
    return read_tagged_boolean(text).has_value() && (text.size() > 1 || is_ruamel);
  }
  if (kind == Kind::null) return spells_null(text, dialect);
  // Psych ignores `!!int`, and go-yaml only checks it.
  if (kind == Kind::integer && (dialect == Dialect::puppet || dialect == Dialect::helm))
    return classify_plain(text, dialect) == kind;
  const Kind found = scan_tagged_numeral(text, kind, dialect).kind();
  return found == kind || found == Kind::integer;
}

bool is_ruby_symbol(std::string_view text) {
  return text.size() > 1 && text[0] == ':' && text.find('\n') == std::string_view::npos;
}

bool is_really_string(std::string_view text, Dialect dialect) {
  const Lead lead = lead_of(text);
  if (lead == Lead::word) return classify_plain(text, dialect) == Kind::string;
  if (lead == Lead::number) {
    return scan_numeral(text, dialect).form == Numeral::Form::none && !is_timestamp(text, dialect);
  }
  if (dialect == Dialect::helm) return text != "<<";
  // PyYAML and ruamel.yaml give `<<` and `=` types of their own, and then cannot build them.
  return dialect == Dialect::puppet ? !is_ruby_symbol(text) : text != "<<" && text != "=";
}

bool is_always_string(std::string_view text) {
  return std::all_of(scalar_readers.begin(), scalar_readers.end(),
                     [text](Dialect dialect) { return is_really_string(text, dialect); });
}

bool is_true(const Node& boolean) { return read_tagged_boolean(boolean.text()).value_or(false); }

std::optional<bool> read_boolean(std::string_view text, Dialect dialect) {
  if (spells_word(text, "true", dialect)) return true;
  if (spells_word(text, "false", dialect)) return false;
  if (dialect == Dialect::yaml || dialect == Dialect::borgmatic) return std::nullopt;
  if (dialect == Dialect::helm && text.size() == 1) return read_y_or_n(text);
  if (spells_word(text, "yes", dialect) || spells_word(text, "on", dialect)) return true;
  if (spells_word(text, "no", dialect) || spells_word(text, "off", dialect)) return false;
  if (dialect != Dialect::puppet) return std::nullopt;
  // Ruby folds case as Unicode does, where a long s is an s and a ligature is its letters.
  if (equals_in_any_case(text, "ye\u017F")) return true;
  if (equals_in_any_case(text, "fal\u017Fe") || equals_in_any_case(text, "o\uFB00")) return false;
  return std::nullopt;
}

bool dialects_disagree(std::string_view text) {
  const Kind kind = classify_plain(text, Dialect::yaml);
  const auto differs_in = [&](Dialect dialect) {
    if (classify_plain(text, dialect) != kind) return true;
    if (kind != Kind::integer || !has_leading_zero(text)) return false;
    // Octal to some. Its digits mean the same if only the last is not zero.
    const std::size_t first = text.find_first_of("1234567");
    return scan_numeral(text, dialect).base == 8 && first != text.find_last_of("01234567") &&
           first != std::string_view::npos;
  };
  return differs_in(Dialect::salt) || differs_in(Dialect::puppet);
}

void require_settled(const Node& number) {
  if (!number.has(unsettled)) return;
  if (number.formula() != nullptr && !number.extra->made_from.empty())
    require_settled(*number.extra->made_from.front());
  const bool is_set = number.origin.source != nullptr && number.origin.source->name == "--set";
  fail("programs disagree on a number with a leading zero: 0644 is 644 to some, and 420 to others",
       {number.origin},
       std::string(is_set ? "use --set-string" : "quote it") +
           " to make it a string, write 0o644 for octal, or name a dialect, as with `--dialect yaml`");
}

std::string_view to_string(Dialect dialect) { return dialect_names[static_cast<std::size_t>(dialect)]; }

std::optional<Dialect> parse_dialect(std::string_view name) {
  const auto* found = std::find(dialect_names.begin(), dialect_names.end(), name);
  if (found == dialect_names.end()) return std::nullopt;
  return static_cast<Dialect>(found - dialect_names.begin());
}

}  // namespace lamina
