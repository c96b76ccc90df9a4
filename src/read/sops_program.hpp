#pragma once

#include <string>

#include "value/origin.hpp"

namespace lamina {

/// What the user's `sops` makes of an encrypted file, in the file's own notation. Fails if it cannot.
std::string run_sops_decrypt(const Source& source);

}  // namespace lamina
