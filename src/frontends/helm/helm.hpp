#pragma once

#include "model/front_end.hpp"

namespace lamina::helm {

/// A release's configuration is the `.Values` that Helm 4 gives its chart's templates.
extern const FrontEnd front_end;

}  // namespace lamina::helm
