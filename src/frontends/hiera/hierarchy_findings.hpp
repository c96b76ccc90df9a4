#pragma once

#include <array>
#include <vector>

#include "frontends/hiera/environment.hpp"

namespace lamina::hiera {

inline constexpr std::array<std::string_view, 1> lint_rules{"legacy-fact"};

/// The paths of the environment's hierarchy that name no file for any host: they use a legacy fact, or
/// narrowly miss a folder.
std::vector<Diagnostic> lint_hierarchy(const Environment& environment);

}  // namespace lamina::hiera
