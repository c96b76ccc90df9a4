#pragma once

#include <optional>
#include <string>

#include "frontends/hiera/syntax.hpp"
#include "model/levels.hpp"

/// What Puppet's variables mean, whatever the host.
namespace lamina::hiera {

/// `os.family` for `facts.os.family` and `::os.family` too. Never empty, and does not fail.
KeyPath fact_of_variable(std::string_view name);

bool is_environment(const KeyPath& fact);
/// Whether a host has it without any facts.
bool is_built_in(const KeyPath& fact);
LevelPath::Holds part_of_name(const KeyPath& fact);

/// For a fact that agents no longer send since Puppet 8: the variable to use instead, `facts.os.family`.
std::optional<std::string> successor_of(const KeyPath& fact);

}  // namespace lamina::hiera
