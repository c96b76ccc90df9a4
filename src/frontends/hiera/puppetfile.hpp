#pragma once

#include <string>
#include <vector>

#include "value/origin.hpp"

namespace lamina::hiera {

/// The names of the modules that r10k would install from a Puppetfile: `ntp` for `puppetlabs/ntp`.
std::vector<std::string> read_puppetfile(const Source& puppetfile);

}  // namespace lamina::hiera
