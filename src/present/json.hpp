#pragma once

#include "fleet/stream.hpp"

namespace lamina {

/// Writes a report's tree. A list goes out a part at a time, so that its text is never held whole, and what
/// its items share is written once.
void write_json(const Node& report, Dialect dialect, const Sink& sink);

}  // namespace lamina
