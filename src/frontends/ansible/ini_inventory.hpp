#pragma once

#include "frontends/ansible/groups.hpp"

namespace lamina::ansible {

void read_ini_inventory(std::shared_ptr<const Source> source, Groups& groups);

}  // namespace lamina::ansible
