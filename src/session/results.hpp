#pragma once

#include "session/session.hpp"
#include "write/writer.hpp"

namespace lamina {

/// For render and get: gives the picked hosts' values at `key`, by host, in the request's format.
Status give_by_host(Session& session, const KeyPath& key);

/// Gives a list, or prints a line for each.
void give_names(Session& session, const std::vector<std::string>& names);

/// How the request wants configurations written.
WriteOptions write_options(Session& session);

}  // namespace lamina
