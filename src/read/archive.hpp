#pragma once

#include <map>
#include <string>

#include "value/origin.hpp"

namespace lamina {

/// The files of a `.tgz` by their names as stored, which are never used as paths. A link is an empty file.
/// `bytes_left` bounds all that is unpacked, headers included, and is lessened by it. Fails at `asked_at`.
std::map<std::string, std::string> unpack_tgz(const Source& archive, std::size_t& bytes_left,
                                              const Origin& asked_at);

}  // namespace lamina
