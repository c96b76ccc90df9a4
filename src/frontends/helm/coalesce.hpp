#pragma once

#include "frontends/helm/release.hpp"

// Helm changes its maps in place, and some are in two places at once: a subchart's default for
// `global.a.b.c` reaches its parent and its siblings. Drafts are shared here in the same way. A Fold was
// rejected, since no order of layers gives that, or Helm's nulls.
namespace lamina::helm {

/// The user's values over the defaults of a chart and its subcharts, which get the globals.
const Node* coalesce(Arena& arena, const Part& part, const Node& given);

/// A chart's defaults over its subcharts', nulls included, and both over what it imports.
const Node* import_values(Arena& arena, const Part& part);

}  // namespace lamina::helm
