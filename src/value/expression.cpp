#include "value/expression.hpp"

#include "value/build.hpp"
#include "value/failure.hpp"

namespace lamina {
namespace {

constexpr std::string_view fact_prefix = "fact:";

Piece placeholder(std::string_view literal, std::string_view name) {
  const bool is_fact = name.starts_with(fact_prefix);
  return {literal, name.substr(is_fact ? fact_prefix.size() : 0), is_fact};
}

Expression parse_expression(Kind kind, std::string_view text, const Origin& origin) {
  Expression expression;
  PieceReader reader(kind, text, origin);
  while (const std::optional<Piece> piece = reader.next()) {
    if (expression.parts.empty() || expression.parts.back().reference) expression.parts.emplace_back();

    Expression::Part& part = expression.parts.back();
    part.literal += piece->literal;
    if (piece->path) part.reference = {parse_key_path(*piece->path, origin), piece->is_fact};
  }
  return expression;
}

}  // namespace

PieceReader::PieceReader(Kind kind, std::string_view text, const Origin& origin)
    : rest_(text), origin_(origin), is_whole_(kind == Kind::ref) {}

std::optional<Piece> PieceReader::next() {
  if (std::exchange(is_whole_, false)) return placeholder("", std::exchange(rest_, {}));
  if (rest_.empty()) return std::nullopt;
  const std::size_t open = rest_.find("${");
  if (open == std::string_view::npos) return Piece{std::exchange(rest_, {})};
  const std::string_view literal = rest_.substr(0, open);
  rest_.remove_prefix(open + 1);
  if (literal.ends_with('$')) return Piece{literal};  // `$${` loses one `$`, and its `{` starts the next
  const std::size_t close = find_outside_quotes(rest_, '}');
  if (close == std::string_view::npos)
    fail("a `${` is not closed", {origin_}, "write `$${` for a literal `${`");
  return placeholder(literal, std::exchange(rest_, rest_.substr(close + 1)).substr(1, close - 1));
}

void check_expression(Kind kind, std::string_view text, const Origin& origin) {
  std::size_t steps = 0;
  PieceReader pieces(kind, text, origin);
  while (const std::optional<Piece> piece = pieces.next()) {
    ++steps;
    if (piece->path) {
      for (KeyPathReader path(*piece->path, origin); path.next() != nullptr;) ++steps;
    }
    // A report parses the whole of one expression.
    check_limits(steps, 0, 0, origin);
  }
}

Expression parse_format(std::string_view text, const Origin& origin) {
  check_expression(Kind::format, text, origin);
  return parse_expression(Kind::format, text, origin);
}

Expression expression_of(const Node& node) {
  if (node.expression() != nullptr) return *node.expression();
  const Node& tagged = node.formula() != nullptr ? *node.formula() : node;
  return parse_expression(tagged.kind, tagged.text(), tagged.origin);
}

std::optional<Reference> copied_reference(const Node& node) {
  if (!node.is_computed() || node.kind == Kind::format) return std::nullopt;
  std::optional<Reference> only;
  for (Expression::Part& part : expression_of(node).parts) {
    if (!part.literal.empty() || (part.reference && only)) return std::nullopt;
    if (part.reference) only = std::move(part.reference);
  }
  return only;
}

std::string to_string(const Reference& reference) {
  return std::string(reference.is_fact ? fact_prefix : "") + to_string(reference.path);
}

}  // namespace lamina
