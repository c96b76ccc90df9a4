#pragma once

#include "session/session.hpp"

// Each is a row of command_specs.cpp. A Failure that escapes is shown as an error.
namespace lamina {

Status run_render(Session& session);
Status run_get(Session& session);
Status run_explain(Session& session);
Status run_deps(Session& session);
Status run_hosts(Session& session);
Status run_query(Session& session);
Status run_compare(Session& session);
Status run_diff(Session& session);
Status run_check(Session& session);
Status run_schema(Session& session);
Status run_lint(Session& session);
Status run_factor(Session& session);

}  // namespace lamina
