#pragma once

#include "frontends/ansible/layout.hpp"
#include "model/layered.hpp"

namespace lamina::ansible {

/// Gives a host its layers in Ansible's order. A vault without a password goes among the unreadable ones, or
/// fails the host if plain values are needed.
void choose_layers(const Layout& layout, const Member& host, bool needs_plain_values, Chooser& chooser);

}  // namespace lamina::ansible
