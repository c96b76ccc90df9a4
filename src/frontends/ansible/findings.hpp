#pragma once

#include <array>

#include "frontends/ansible/other_uses.hpp"

namespace lamina::ansible {

inline constexpr std::string_view ignored_file = "ignored-file";
inline constexpr std::string_view ignored_priority = "ignored-priority";
inline constexpr std::array lint_rules{ignored_file, ignored_priority};

/// What Ansible passes over without a word.
std::vector<Diagnostic> find_ignored(const Layout& layout, const OtherUses& uses);

}  // namespace lamina::ansible
