#pragma once

#include "fleet/fleet.hpp"
#include "report/lint/ledger.hpp"

namespace lamina::audit {

/// Notes the branches and the `when`s that a host was offered, and those that it took.
void note_choices(const Fleet& fleet, const Host& host, const Selection& selection, Ledger& ledger);

}  // namespace lamina::audit
