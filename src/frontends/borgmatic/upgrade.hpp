#pragma once

#include "frontends/borgmatic/moves.hpp"

namespace lamina::borgmatic {

/// Brings old sections and spellings into their present form, and adds what borgmatic sets itself. A relative
/// `file://` repository starts from `directory`. Fails where borgmatic cannot do it.
Upgraded upgrade(Arena& arena, const Node& job, const std::string& directory);

/// The options that have an old name or an old form.
std::vector<std::string_view> upgraded_options();

}  // namespace lamina::borgmatic
