#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "value/key_path.hpp"

/// How Puppet spells keys and `%{...}`.
namespace lamina::hiera {

/// Less the white space that Ruby's `strip` removes.
std::string_view strip(std::string_view text);

/// `ntp` for `ntp::servers`; empty for a key of no module.
std::string_view module_of(std::string_view key);

/// Plain text, and the `%{...}` that follows it, if any.
struct Piece {
  std::string_view literal;
  std::optional<std::string_view> expression;  ///< what the braces hold, stripped
};
/// Takes the first piece from `text`.
Piece take_piece(std::string_view& text);

/// `%{}` and `%{::}` give empty text.
bool names_nothing(std::string_view expression);

/// `lookup('key')`. An expression that is not spelled exactly so is the name of a variable.
struct FunctionCall {
  std::string_view function = "scope";
  std::string_view argument;
  bool is_written = false;
};
FunctionCall parse_call(std::string_view expression);

/// Puppet's `a.b.0."x.y"`. A segment of digits has an index as well as a key: it names a list's item or
/// an integer key. Fails, at `origin`, for bad syntax.
KeyPath split_key(std::string_view text, const Origin& origin);

/// The value under the segments, or null. Fails where a segment meets a scalar, or a name meets a list.
const Node* dig(const Node& value, std::span<const PathStep> segments, const Origin& origin);

}  // namespace lamina::hiera
