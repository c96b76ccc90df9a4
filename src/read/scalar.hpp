#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "value/node.hpp"

namespace lamina {

/// What a dialect makes of an unquoted scalar: null, boolean, integer, real or string. A date is a string.
Kind classify_plain(std::string_view text, Dialect dialect);

/// Whether a scalar tagged `!!null`, `!!bool`, `!!int` or `!!float` may have this text.
bool can_read_as(Kind kind, std::string_view text, Dialect dialect);

/// Whether the dialect's real reader would make a date or a time of this unquoted scalar, or try to.
bool is_timestamp(std::string_view text, Dialect dialect);
/// A timestamp as Python's `isoformat` writes it. Nothing if the calendar or the clock lacks it.
std::optional<std::string> iso_timestamp(std::string_view timestamp);
/// Whether Psych would make a symbol of this unquoted scalar: `:name`.
bool is_ruby_symbol(std::string_view text);
/// Whether the real reader takes this unquoted scalar for a string: no date or symbol, and no failure.
bool is_really_string(std::string_view text, Dialect dialect);
/// The same, of the readers `yaml`, `salt` and `puppet`.
bool is_always_string(std::string_view text);

/// The value of a node of kind boolean.
bool is_true(const Node& boolean);
/// The boolean that the dialect reads in an unquoted scalar, if any.
std::optional<bool> read_boolean(std::string_view text, Dialect dialect);

/// A number as JSON spells it, with its own digits where JSON allows them: `1.10`, but `31` for `0x1F`.
/// Nothing for an infinity or a NaN. Fails if it takes more than 10,000 digits out of another base.
std::optional<std::string> json_number(const Node& number);
double to_double(const Node& number);
/// A scalar as Python's `json` writes it when it is a key: `16` for `0x10`, and `true` for `on`.
std::string json_key(const Node& scalar);
/// `0644` or `-01.5`, but not `0`, `0.5` or `0x1F`.
bool has_leading_zero(std::string_view number);

/// For a number that is about to lose its spelling: fails if it is `unsettled`.
void require_settled(const Node& number);

/// Whether `yaml`, `salt` and `puppet` read this unquoted scalar differently.
bool dialects_disagree(std::string_view text);

std::string_view to_string(Dialect dialect);
std::optional<Dialect> parse_dialect(std::string_view name);

}  // namespace lamina
