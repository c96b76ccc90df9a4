#pragma once

#include <span>
#include <string>
#include <string_view>

namespace lamina {

/// "did you mean `port`?" for the nearest candidate, or nothing if none is near.
std::string did_you_mean(std::string_view typed, std::span<const std::string_view> candidates);

/// The same, but with none near it lists them all.
std::string hint_among(std::string_view typed, std::span<const std::string_view> choices);

/// Whether one name in lower case is likely a slip for the other (`databse`), and not its sibling (`rack2`,
/// `zone-b`, `west` beside `east`).
bool is_likely_slip(std::string_view typed, std::string_view meant);

}  // namespace lamina
