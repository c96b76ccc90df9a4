#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "value/key_path.hpp"

namespace lamina {

/// `db.port` or `fact:os.family`.
struct Reference {
  KeyPath path;
  bool is_fact = false;
};

/// Text with `${...}` placeholders: a `!format`, or a layer's path. A `!ref` is one placeholder.
struct Expression {
  struct Part {
    std::string literal;
    std::optional<Reference> reference;  ///< follows the literal
  };
  std::vector<Part> parts;
};

Expression parse_format(std::string_view text, const Origin& origin);

/// Of a node that is_computed.
Expression expression_of(const Node& node);

/// The one reference of a `!ref`, of its result, or of an interpolated copy. Nothing for any other node.
std::optional<Reference> copied_reference(const Node& node);

/// A part of the text of a `!ref` or `!format`. Those tags are read again each time that they are needed:
/// parsed, a file of them would take ten times its size.
struct Piece {
  std::string_view literal;
  std::optional<std::string_view> path;  ///< of the placeholder that follows the literal
  bool is_fact = false;
};

class PieceReader {
 public:
  /// `tagged` is a `!ref` or a `!format`.
  explicit PieceReader(const Node& tagged) : PieceReader(tagged.kind, tagged.text(), tagged.origin) {}
  PieceReader(Kind kind, std::string_view text, const Origin& origin);

  /// Nothing after the last. Fails, at the origin, if a placeholder is not closed.
  std::optional<Piece> next();

 private:
  std::string_view rest_;
  Origin origin_;
  bool is_whole_;  ///< a `!ref`, not yet read
};

/// Fails, at `origin`, if the text does not suit a `!ref` or a `!format`.
void check_expression(Kind kind, std::string_view text, const Origin& origin);

std::string to_string(const Reference& reference);

}  // namespace lamina
