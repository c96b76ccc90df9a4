#pragma once

#include <vector>

#include "frontends/ansible/layout.hpp"
#include "model/project_model.hpp"

namespace lamina::ansible {

/// The files in the `group_vars` and `host_vars` that this run does not read: those beside other playbooks,
/// and other inventories' with their lists of hosts. They are valid as long as the layout.
std::vector<UnseenLayer> find_other_vars(const Layout& layout);

}  // namespace lamina::ansible
