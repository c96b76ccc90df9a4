#pragma once

#include "model/front_end.hpp"

namespace lamina::hiera {

/// A `hiera.yaml` of version 5, with Puppet's rules. The workspace's folder is the environment.
extern const FrontEnd front_end;

}  // namespace lamina::hiera
