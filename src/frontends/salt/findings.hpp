#pragma once

#include "frontends/salt/pillar.hpp"

namespace lamina::salt {

/// Lint's findings on targets that no host matches, and on files that nothing leads to. None if a host fails.
std::vector<Diagnostic> find_unused(const SlsFiles& files, const TopFiles& tops, const HostSource& hosts);

}  // namespace lamina::salt
