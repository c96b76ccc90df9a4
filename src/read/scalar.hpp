#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "value/node.hpp"

namespace lamina {

/// What a dialect makes of an unquoted scalar: null, boolean, integer, real or string. A date is a string.
Kind classify_plain(std::string_view text, Dialect dialect);

/// The value of a node of kind boolean.
bool is_true(const Node& boolean);
/// The boolean that the dialect reads in an unquoted scalar, if any.
std::optional<bool> read_boolean(std::string_view text, Dialect dialect);

/// A number as JSON spells it, with its own digits where JSON allows them: `1.10`, but `31` for `0x1F`.
/// Nothing for an infinity or a NaN.
std::optional<std::string> json_number(const Node& number);
double to_double(const Node& number);

/// Whether the dialects read this unquoted scalar differently.
bool dialects_disagree(std::string_view text);

std::string_view to_string(Dialect dialect);
std::optional<Dialect> parse_dialect(std::string_view name);

}  // namespace lamina
