#pragma once

#include "frontends/salt/parts.hpp"
#include "frontends/salt/top_file.hpp"

namespace lamina::salt {

/// The layers of one host's pillar, from the files of these rules and all that those include. A file that
/// fails adds to the selection's errors.
Parts compile_pillar(const SlsFiles& files, const TopFile& top, std::span<const TopFile::Rule* const> rules,
                     Chooser& chooser);

}  // namespace lamina::salt
