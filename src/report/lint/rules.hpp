#pragma once

#include <array>
#include <string_view>

#include "model/doubtful_keys.hpp"
#include "model/near_misses.hpp"

/// Lint's rules for every front end, as users type them. A front end may add its own.
namespace lamina::rule {

inline constexpr std::string_view no_effect = "no-effect";
inline constexpr std::string_view never_wins = "never-wins";
inline constexpr std::string_view no_target = "no-target";
inline constexpr std::string_view unused_file = "unused-file";
inline constexpr std::string_view unused_branch = "unused-branch";
inline constexpr std::string_view unknown_fact = "unknown-fact";
inline constexpr std::string_view empty_override = empty_override_rule;
inline constexpr std::string_view misspelt_key = "misspelt-key";
inline constexpr std::string_view path_as_key = path_as_key_rule;
inline constexpr std::string_view repeated_item = "repeated-item";
inline constexpr std::string_view shared_value = "shared-value";
inline constexpr std::string_view repeated_include = "repeated-include";
inline constexpr std::string_view ambiguous_scalar = "ambiguous-scalar";
inline constexpr std::string_view missing_layer = missing_layer_rule;

/// These judge the whole inventory, and are skipped if a host fails.
inline constexpr std::array of_inventory{no_effect,     never_wins,    no_target,      unused_file,
                                         unused_branch, unknown_fact,  empty_override, misspelt_key,
                                         path_as_key,   repeated_item, shared_value};
inline constexpr std::array of_files{missing_layer, repeated_include, ambiguous_scalar};

}  // namespace lamina::rule
