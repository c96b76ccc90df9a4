#pragma once

#include "frontends/ansible/groups.hpp"

namespace lamina::ansible {

/// The file holds a mapping. What Ansible passes over with a warning gets one here too.
void read_yaml_inventory(const DocumentPtr& file, Groups& groups, Warnings& warnings);

}  // namespace lamina::ansible
