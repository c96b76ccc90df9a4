#pragma once

#include <string_view>

namespace lamina::helm {

/// Whether a chart's version meets a dependency's, such as `~1.2 || >=2.0.0-0`. Never, if either is not
/// valid.
bool meets_range(std::string_view version, std::string_view range);

}  // namespace lamina::helm
