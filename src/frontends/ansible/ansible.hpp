#pragma once

#include "model/front_end.hpp"

/// An Ansible inventory: a host's configuration is what `ansible-inventory --list` gives for it.
namespace lamina::ansible {

extern const FrontEnd front_end;

}  // namespace lamina::ansible
