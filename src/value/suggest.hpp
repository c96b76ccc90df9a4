#pragma once

#include <span>
#include <string>
#include <string_view>

namespace lamina {

/// "did you mean `port`?" for the nearest candidate, or nothing if none is near.
std::string did_you_mean(std::string_view typed, std::span<const std::string_view> candidates);

/// The same, but with none near it lists them all.
std::string hint_among(std::string_view typed, std::span<const std::string_view> choices);

}  // namespace lamina
