#include <algorithm>

#include "merge/directives.hpp"
#include "read/equality.hpp"
#include "read/scalar.hpp"
#include "report/lint/documents.hpp"
#include "value/format.hpp"

namespace lamina::audit {
namespace {

constexpr std::size_t longest_quoted_scalar = 60;

Node read_bare(std::string_view text, Dialect dialect) {
  return {.kind = classify_plain(text, dialect),
          .style = Style::plain,
          .dialect = dialect,
          .size = static_cast<std::uint32_t>(text.size()),
          .data = text.data()};
}

/// How a program would print a decimal number that it had read, if that is shorter: `1.1` for `1.10`.
/// Nobody misreads `1.0`, and `0x1F`, `1_000` and `1.5e+3` are plainly meant as numbers.
std::optional<std::string> shortened(const Node& number) {
  const std::string_view text = number.text();
  if (!number.is_number() || text.find_first_not_of("+-.0123456789") != std::string_view::npos) return {};
  if (number.kind == Kind::integer) {
    if (text.front() != '+' && !has_leading_zero(text)) return {};
    return json_number(number);
  }
  std::string printed = format("{}", to_double(number));
  if (printed.find_first_not_of("-0123456789") == std::string::npos) printed += ".0";
  const bool has_spare_zero = text.ends_with('0') && !text.ends_with(".0");
  const bool loses_digits = value_key(read_bare(printed, Dialect::yaml)) != value_key(number);
  if (!has_spare_zero && !loses_digits && text.front() != '+' && !has_leading_zero(text)) return {};
  return printed;
}

std::string reading_of(const Node& scalar) {
  if (scalar.kind == Kind::boolean) return is_true(scalar) ? "true" : "false";
  if (scalar.is_number()) return json_number(scalar).value_or("a number");
  return scalar.is_null() ? "null" : "a string";
}

std::string explain_scalar(std::string_view text) {
  if (!dialects_disagree(text)) {
    return format(
        "`{}` is a number, which a reader would shorten to {}; quote it if its digits matter, or write that",
        text, shortened(read_bare(text, Dialect::yaml)).value_or(""));
  }
  std::vector<std::string> readings;
  for (const Dialect dialect : {Dialect::yaml, Dialect::salt, Dialect::puppet}) {
    std::string reading = reading_of(read_bare(text, dialect));
    if (std::find(readings.begin(), readings.end(), reading) == readings.end())
      readings.push_back(std::move(reading));
  }
  std::string list;
  for (const std::string& reading : readings) add_listed(list, reading, " or ");
  return format("`{}` is {}, depending on the reader; quote it, or write the value that you mean", text,
                list);
}

/// With a known reader, `no` and `0644` are that program's usual spellings, and quoting them would break it.
/// What is left are numbers that hardly anyone means: `1.10` for 1.1, and `22:22` for 1342.
bool is_ambiguous(const Node& scalar, bool knows_reader) {
  const std::string_view text = scalar.text();
  if (!knows_reader) return dialects_disagree(text) || shortened(scalar);
  const bool is_base_60 = scalar.is_number() && text.find(':') != std::string_view::npos;
  return is_base_60 || (shortened(scalar) && !has_leading_zero(text));
}

void scan_scalars(const Node& node, bool knows_reader, std::vector<AmbiguousScalar>& found) {
  if (node.has(aliased)) return;
  if (node.is_mapping()) {
    for (const auto& [key, value] : node.entries()) {
      // Puppet's file resource refuses a number.
      const bool is_mode =
          value->dialect == Dialect::puppet && value->is_number() && key->text().ends_with("mode");
      scan_scalars(*value, knows_reader && !is_mode, found);
    }
  } else if (node.is_list()) {
    for (const Node* item : node.items()) scan_scalars(*item, knows_reader, found);
    for (const Node* omit : steering_of(node).all.omits) scan_scalars(*omit, knows_reader, found);
  } else if (node.is_scalar() && node.style == Style::plain && node.tag().empty() &&
             is_ambiguous(node, knows_reader)) {
    found.push_back({node.origin, std::string(node.text())});
  }
}

}  // namespace

void find_ambiguous_scalars(const Document& document, bool knows_reader,
                            std::vector<AmbiguousScalar>& found) {
  scan_scalars(*document.written, knows_reader, found);
}

Diagnostic to_finding(const AmbiguousScalar& scalar, const Redactor& secrets) {
  const bool is_shown =
      secrets.hides_nothing() || (!secrets.may_be_secret(scalar.place) && find_secrets(scalar.text).empty());
  return make_finding(rule::ambiguous_scalar, scalar.place,
                      is_shown && scalar.text.size() <= longest_quoted_scalar
                          ? explain_scalar(scalar.text)
                          : format("a reader may take {} for another value; quote it",
                                   is_shown ? "this bare scalar" : hidden_text));
}

}  // namespace lamina::audit
